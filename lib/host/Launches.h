// Finds the launches in host code.

#ifndef WARPLINT_HOST_LAUNCHES_H
#define WARPLINT_HOST_LAUNCHES_H

#include "model/Launch.h"
#include "llvm/ADT/DenseMap.h"

namespace clang {
class FunctionDecl;
} // namespace clang

namespace warplint {

/// By the kernel's canonical declaration.
using LaunchMap =
    llvm::DenseMap<const clang::FunctionDecl *, std::vector<Launch>>;

/// Adds the launches in the body of \p Host: `<<<>>>`, and calls that are given
/// a kernel, a grid and a block, as cudaLaunchKernel and projects' own wrappers
/// are.
void findLaunches(const clang::FunctionDecl &Host, LaunchMap &Launches);

} // namespace warplint

#endif
