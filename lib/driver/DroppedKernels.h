// Kernels that are in the text of a unit, and not in its syntax tree.

#ifndef WARPLINT_DRIVER_DROPPEDKERNELS_H
#define WARPLINT_DRIVER_DROPPEDKERNELS_H

#include "finding/Report.h"
#include "clang/Frontend/CompilerInstance.h"

namespace warplint {

/// Where `__global__` starts a definition in the user's files that \p Compiler
/// has read, but for \p Kept. Relative paths start at \p Directory.
std::vector<Location> findDroppedKernels(clang::CompilerInstance &Compiler,
                                         llvm::StringRef Directory,
                                         llvm::ArrayRef<Location> Kept);

} // namespace warplint

#endif
