// Calls that a host loop need not make in every trip.

#ifndef WARPLINT_CHECKS_HOST_LOOP_OVERHEAD_OVERHEADS_H
#define WARPLINT_CHECKS_HOST_LOOP_OVERHEAD_OVERHEADS_H

#include "checks/host-loop-overhead/HostLoop.h"
#include "model/KernelModel.h"

namespace warplint {

/// Something that each trip makes, and destroys again.
struct Temporary {
  const clang::ValueDecl *Name = nullptr;
  clang::SourceLocation Made, Destroyed;
  /// Such as "device memory".
  llvm::StringRef What;
  double Nanoseconds = 0;
  /// Its calls, which are no part of the trip's real work.
  std::array<const clang::CallExpr *, 2> Calls = {};
};

/// Leaves out those whose size changes.
llvm::SmallVector<Temporary, 2> findTemporaries(const HostLoop &L);

/// The copies of a loop that only copies neighbouring elements, one at a time.
llvm::SmallVector<const clang::CallExpr *, 2>
findElementCopies(const HostLoop &L);

/// The launch of a loop that does nothing else, if it follows the counter.
const clang::CUDAKernelCallExpr *findRowLaunch(const HostLoop &L);

/// Whether no trip of \p L reads or writes what another writes, going by the
/// \p Kernel of its one launch.
bool launchesAreIndependent(const HostLoop &L, const KernelModel &Kernel);

} // namespace warplint

#endif
