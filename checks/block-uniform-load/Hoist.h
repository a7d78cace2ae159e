// Moves loads in front of their loop.

#ifndef WARPLINT_CHECKS_BLOCK_UNIFORM_LOAD_HOIST_H
#define WARPLINT_CHECKS_BLOCK_UNIFORM_LOAD_HOIST_H

#include "model/KernelModel.h"
#include "rewrite/Uses.h"

namespace warplint {

/// All of \p Loads lie in \p L.
SharedRepair hoistLoads(llvm::ArrayRef<const Access *> Loads, const Loop &L,
                        const KernelModel &Model, UseClassifier &Uses);

} // namespace warplint

#endif
