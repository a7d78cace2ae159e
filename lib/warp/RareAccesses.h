// Strided accesses that a warp seldom makes with all its lanes.

#ifndef WARPLINT_WARP_RAREACCESSES_H
#define WARPLINT_WARP_RAREACCESSES_H

#include "warp/StrideCandidate.h"

namespace warplint {

/// Whether each thread's data picks the iterations in which it makes \p C.
bool isPickedByData(const StrideCandidate &C, const KernelModel &Model);

/// Whether \p C takes the last few elements, where a test of bounds keeps a
/// wider access from them.
bool isTail(const StrideCandidate &C, const KernelModel &Model);

} // namespace warplint

#endif
