// Accesses that a warp seldom makes with all its lanes.

#ifndef WARPLINT_WARP_RAREACCESSES_H
#define WARPLINT_WARP_RAREACCESSES_H

#include "warp/StrideCandidate.h"

namespace warplint {

/// The conditions by which a lane's own value picks the trips of \p L in which
/// it gets to \p At, as in a search for that value's bin.
llvm::SmallVector<const Value *, 2>
searchTests(const Point &At, const Loop &L, Warp &In, const KernelModel &Model);

/// Whether each thread's data picks the iterations in which it makes \p C.
bool isPickedByData(const StrideCandidate &C, const KernelModel &Model);

/// Whether \p C takes the last few elements, where a test of bounds keeps a
/// wider access from them.
bool isTail(const StrideCandidate &C, const KernelModel &Model);

} // namespace warplint

#endif
