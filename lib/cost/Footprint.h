// The memory that a regular pattern of addresses covers.

#ifndef WARPLINT_COST_FOOTPRINT_H
#define WARPLINT_COST_FOOTPRINT_H

#include "llvm/ADT/SmallVector.h"

namespace warplint {

/// One direction in which a pattern repeats.
struct Extent {
  /// Who or what takes the steps.
  enum class By : uint8_t { Fields, Lanes, Warps, Blocks, Loop };

  By Along = By::Fields;
  /// In bytes, and never negative.
  double Stride = 0;
  double Count = 1;
  /// A stride that is not known lies beyond every one that is.
  bool StrideAssumed = false;
  /// A count that is not known stops short of the next larger stride.
  bool CountAssumed = false;
};

/// The bytes in the \p Granule -byte pieces that accesses of \p Width touch.
double footprint(llvm::SmallVector<Extent, 12> Extents, double Width,
                 double Granule);

} // namespace warplint

#endif
