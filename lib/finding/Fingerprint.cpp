#include "finding/Fingerprint.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MD5.h"

using namespace llvm;

namespace warplint {

std::string fingerprint(ArrayRef<std::string> Parts) {
  return MD5::hash(arrayRefFromStringRef(join(Parts, "\n")))
      .digest()
      .str()
      .str();
}

} // namespace warplint
