// Keeps sums in local variables while their loop runs.

#ifndef WARPLINT_CHECKS_GLOBAL_ACCUMULATOR_REGISTER_H
#define WARPLINT_CHECKS_GLOBAL_ACCUMULATOR_REGISTER_H

#include "model/KernelModel.h"
#include "rewrite/Uses.h"

namespace warplint {

/// All of \p Stores lie in \p L.
SharedRepair keepInRegisters(llvm::ArrayRef<const Access *> Stores,
                             const Loop &L, const KernelModel &Model,
                             UseClassifier &Uses);

} // namespace warplint

#endif
