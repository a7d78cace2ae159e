// Global locations that a loop must store on every iteration.

#ifndef WARPLINT_CHECKS_GLOBAL_ACCUMULATOR_ACCUMULATORS_H
#define WARPLINT_CHECKS_GLOBAL_ACCUMULATOR_ACCUMULATORS_H

#include "model/KernelModel.h"

namespace warplint {

struct Accumulator {
  const Access *Store = nullptr;
  const Loop *InLoop = nullptr;
  /// The load that keeps the compiler from holding the sum in a register.
  /// Null if Store is an atomic, which the compiler always keeps.
  const Access *Aliasing = nullptr;
};

/// Leaves out loops in which other threads may watch the location.
std::vector<Accumulator> findAccumulators(const KernelModel &Model);

} // namespace warplint

#endif
