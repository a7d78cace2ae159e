// The edit that gives each block a copy of a small histogram in shared memory.

#ifndef WARPLINT_CHECKS_ATOMIC_CONTENTION_HISTOGRAM_H
#define WARPLINT_CHECKS_ATOMIC_CONTENTION_HISTOGRAM_H

#include "model/KernelModel.h"
#include "rewrite/Uses.h"

namespace warplint {

/// One edit serves all the \p Tables of a kernel.
SharedRepair countInShared(llvm::ArrayRef<const Object *> Tables,
                           const KernelModel &Model, UseClassifier &Uses);

} // namespace warplint

#endif
