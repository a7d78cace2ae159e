// Launches that leave most of the GPU idle, and the loops that could fill it.

#ifndef WARPLINT_CHECKS_UNDERFILLED_LAUNCH_UNDERFILL_H
#define WARPLINT_CHECKS_UNDERFILLED_LAUNCH_UNDERFILL_H

#include "warp/Warp.h"

namespace warplint {

struct Underfill {
  Configuration Config;
  /// The loops to spread over a larger grid; none if the block is at fault.
  llvm::SmallVector<const Loop *, 1> Loops = {};
  /// Of the grid, if it is at fault.
  int64_t Blocks = 0;
  /// The loops step by the threads of that grid.
  bool ByGrid = false;
};

/// What a loop on `i < n` adds to `i` in each trip; null for any other.
const Value *indexStepOf(const Loop &L);

/// Leaves out kernels with little work, and grids that follow the data's size.
std::vector<Underfill> findUnderfills(const KernelModel &Model, const Gpu &On);

} // namespace warplint

#endif
