// When ptxas turns run-time indices into selects over registers.

#ifndef WARPLINT_COST_SELECTS_H
#define WARPLINT_COST_SELECTS_H

#include "cost/Weights.h"

namespace warplint {

struct RunTimeIndex {
  const Access *MemOp = nullptr;
  /// The loop that, by unrolling, would make it a constant.
  const Loop *Rolled = nullptr;
  /// It stands for a loop that compares its counter with a run-time value.
  bool Compared = false;
};

/// Whether \p Array, with the live accesses \p All, may stay out of local
/// memory despite \p Indices. ptxas does not document this, so in doubt it may.
bool mayStayInRegisters(const Object &Array, llvm::ArrayRef<const Access *> All,
                        llvm::ArrayRef<RunTimeIndex> Indices,
                        const Weights &Kernel);

} // namespace warplint

#endif
