// Loads from constant memory for which the lanes of a warp take turns.

#ifndef WARPLINT_CHECKS_DIVERGENT_CONSTANT_LOAD_CONSTANTLOADS_H
#define WARPLINT_CHECKS_DIVERGENT_CONSTANT_LOAD_CONSTANTLOADS_H

#include "warp/WarpCost.h"

namespace warplint {

struct DivergentLoad {
  const Access *MemOp = nullptr;
  Configuration Config;
  /// The different addresses that a warp asks for.
  unsigned Addresses = 0;
  /// Each lane's index comes from its own data, so Addresses is only how many
  /// there can be.
  bool ByData = false;
};

/// Leaves out a table that is only copied to shared memory, as that is the fix.
std::vector<DivergentLoad> findDivergentLoads(const KernelModel &Model);

} // namespace warplint

#endif
