// Sums a thread's terms in local variables, and adds each sum with one atomic.

#ifndef WARPLINT_CHECKS_GLOBAL_ACCUMULATOR_DEFERATOMICS_H
#define WARPLINT_CHECKS_GLOBAL_ACCUMULATOR_DEFERATOMICS_H

#include "model/KernelModel.h"
#include "rewrite/Uses.h"

namespace warplint {

/// Each of \p Adds, all in one function, leaves as many of its loops as it can.
/// The edit is refused only if none can.
SharedRepair deferAtomics(llvm::ArrayRef<const Access *> Adds,
                          const KernelModel &Model, UseClassifier &Uses);

} // namespace warplint

#endif
