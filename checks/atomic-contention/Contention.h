// Atomic additions for which the lanes of a warp queue at one address.

#ifndef WARPLINT_CHECKS_ATOMIC_CONTENTION_CONTENTION_H
#define WARPLINT_CHECKS_ATOMIC_CONTENTION_CONTENTION_H

#include "warp/Warp.h"

namespace warplint {

struct Contention {
  const Access *MemOp = nullptr;
  Configuration Config;
  /// The lanes that add to each address.
  unsigned Lanes = 0;
  /// All threads of the block make it together, and to one address.
  bool WholeBlock = false;
  /// Each thread's data decides whether it makes it.
  bool PickedByData = false;
  /// The loops around it that do not change its address, the innermost first.
  llvm::SmallVector<const Loop *, 1> Invariant = {};
};

/// Leaves out integers, which nvcc joins, and addresses that come from data.
std::vector<Contention> findContention(const KernelModel &Model);

} // namespace warplint

#endif
