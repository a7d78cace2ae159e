// The edit that tells nvcc that a kernel's buffers do not overlap.

#ifndef WARPLINT_REWRITE_RESTRICT_H
#define WARPLINT_REWRITE_RESTRICT_H

#include "model/KernelModel.h"
#include "rewrite/Uses.h"

namespace warplint {

/// Marks the buffers of \p L `__restrict__`, where \p ByHand, which does nvcc's
/// work for it, is refused or much longer. Otherwise it returns that.
SharedRepair restrictOr(const SharedRepair &ByHand, const Loop &L,
                        const KernelModel &Model, UseClassifier &Uses);

} // namespace warplint

#endif
