// The edit that interleaves the threads' slices of a scratch buffer.
//
//   float *own = scratch + t * n;  own[i]    becomes
//   float *own = scratch + t;      own[i * threads]

#ifndef WARPLINT_CHECKS_NON_INTERLEAVED_BUFFER_INTERLEAVE_H
#define WARPLINT_CHECKS_NON_INTERLEAVED_BUFFER_INTERLEAVE_H

#include "model/KernelModel.h"
#include "rewrite/Uses.h"

namespace warplint {

/// Host code must show that only this kernel uses \p Buffer.
SharedRepair interleaveScratch(const Object &Buffer, const KernelModel &Model,
                               UseClassifier &Uses);

} // namespace warplint

#endif
