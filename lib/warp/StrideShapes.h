// Sorts strided accesses into shapes, by what else moves them: `x[t * n + i]`
// is a Slice, as the loop's `i` steps within the stride, and
// `x[t * n + threadIdx.y]` is Swapped.

#ifndef WARPLINT_WARP_STRIDESHAPES_H
#define WARPLINT_WARP_STRIDESHAPES_H

#include "warp/StrideCandidate.h"

namespace warplint {

/// \p Group has the accesses to one buffer at one stride, which share a layout.
void sortIntoShapes(llvm::MutableArrayRef<StrideCandidate> Group,
                    const KernelModel &Model, WarpSample &Sample);

} // namespace warplint

#endif
