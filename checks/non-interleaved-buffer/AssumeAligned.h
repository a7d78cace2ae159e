// The edit that lets nvcc make vectors itself, where rows have a fixed length.

#ifndef WARPLINT_CHECKS_NON_INTERLEAVED_BUFFER_ASSUMEALIGNED_H
#define WARPLINT_CHECKS_NON_INTERLEAVED_BUFFER_ASSUMEALIGNED_H

#include "model/KernelModel.h"
#include "rewrite/Uses.h"

namespace warplint {

/// Says, at the top of the kernel, that the buffer of \p A is aligned.
SharedRepair assumeAligned(const Access &A, const KernelModel &Model,
                           UseClassifier &Uses);

} // namespace warplint

#endif
