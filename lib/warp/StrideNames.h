// The user's own names for the parts of a strided address.

#ifndef WARPLINT_WARP_STRIDENAMES_H
#define WARPLINT_WARP_STRIDENAMES_H

#include "warp/Strides.h"

namespace warplint {

/// Fills in ThreadName, ElementName and UnitName, as \p In sees the address.
void nameIndices(StridedAccess &S, const KernelModel &Model, Warp &In);

} // namespace warplint

#endif
