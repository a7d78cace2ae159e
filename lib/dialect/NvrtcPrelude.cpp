#include "dialect/NvrtcPrelude.h"
#include "clang/Lex/PPCallbacks.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace warplint {
namespace {

class Skipper : public PPCallbacks {
public:
  explicit Skipper(Preprocessor &PP) : PP(PP) {}

  bool FileNotFound(StringRef) override { return skipsMissing(PP); }

private:
  Preprocessor &PP;
};

} // namespace

bool skipsMissing(Preprocessor &PP) {
  return PP.isMacroDefined("__WARPLINT_SKIP_MISSING__");
}

void skipMissingInPrelude(Preprocessor &PP) {
  PP.addPPCallbacks(std::make_unique<Skipper>(PP));
}

} // namespace warplint
