// Atomic additions that queue at one address, or at a few.

#ifndef WARPLINT_CHECKS_ATOMIC_CONTENTION_CONTENTION_H
#define WARPLINT_CHECKS_ATOMIC_CONTENTION_CONTENTION_H

#include "warp/Warp.h"

namespace warplint {

struct Contention {
  enum class Among : uint8_t {
    Lanes,  ///< Of one warp. nvcc joins those of integers by itself.
    Blocks, ///< One thread of each adds to the same place.
    Bins,   ///< All threads, each at a place in a small table that data picks.
  };

  const Access *MemOp = nullptr;
  Configuration Config;
  Among Is = Among::Lanes;
  /// The lanes that add to each address, or the table's elements.
  unsigned Count = 0;
  /// The lanes that share an address are all there, and side by side.
  bool Tiled = false;
  /// All threads of the block add to one address, if they add.
  bool WholeBlock = false;
  /// A thread adds only if its term is not zero, so its author expects few.
  bool SkipsZeros = false;
  /// Each lane searches for its own element, in a loop over all of them.
  bool Searches = false;
  /// The loops around it that do not change its address, the innermost first.
  llvm::SmallVector<const Loop *, 1> Invariant = {};
};

std::vector<Contention> findContention(const KernelModel &Model);

} // namespace warplint

#endif
