// The GPU that `--target` names.

#ifndef WARPLINT_TARGET_TARGET_H
#define WARPLINT_TARGET_TARGET_H

#include "target/Gpu.h"
#include "llvm/Support/Error.h"

namespace warplint {

/// \p Name is a built-in GPU's, or a file of warplint-validate's results.
llvm::Expected<Gpu> loadTarget(llvm::StringRef Name);

/// All that an estimate depends on.
std::string cacheKeyOf(const Gpu &On);

} // namespace warplint

#endif
