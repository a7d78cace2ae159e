// What the launches in a unit say about a kernel's block and arguments.

#ifndef WARPLINT_ANALYSIS_LAUNCHES_H
#define WARPLINT_ANALYSIS_LAUNCHES_H

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/DenseMap.h"
#include <array>
#include <optional>
#include <vector>

namespace clang {
class FunctionDecl;
} // namespace clang

namespace warplint {

struct Launch {
  clang::SourceLocation Location;
  std::array<std::optional<int64_t>, 3> Block;
  std::vector<std::optional<int64_t>> Arguments;
  /// Its function reads a timer before it and after it.
  bool Timed = false;
};

/// By the kernel's canonical declaration.
using LaunchMap =
    llvm::DenseMap<const clang::FunctionDecl *, std::vector<Launch>>;

/// Adds the launches in the body of \p Host: `<<<>>>`, and calls that are given
/// a kernel, a grid and a block, as cudaLaunchKernel and projects' own wrappers
/// are.
void findLaunches(const clang::FunctionDecl &Host, LaunchMap &Launches);

} // namespace warplint

#endif
