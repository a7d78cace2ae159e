// Registers the checks with whichever clang-tidy this is loaded or linked into.

#include "checks/Rules.h"
#include "clang-tidy/ClangTidyModule.h"
#include "engine/KernelCheck.h"

using namespace clang::tidy;

namespace warplint {
namespace {

class NotAnalysedCheck : public KernelCheck {
public:
  using KernelCheck::KernelCheck;

  void checkCoverage(const Coverage &Covered) override {
    for (const Coverage::Gap &Gap : Covered.Gaps)
      diag(Gap.Location, "%0") << Gap.Message;
  }
};

class Module : public ClangTidyModule {
public:
  void addCheckFactories(ClangTidyCheckFactories &Factories) override {
#define RULE(Name, Class, ...)                                                 \
  Factories.registerCheckFactory(Name, make##Class);
#include "checks/Rules.def"
    Factories.registerCheck<NotAnalysedCheck>(NotAnalysed);
  }
};

const ClangTidyModuleRegistry::Add<Module>
    Registration("warplint", "Finds slow and wrong CUDA code.");

} // namespace
} // namespace warplint
