// A strided access while it is measured and sorted, with the algebra of its
// address.

#ifndef WARPLINT_WARP_STRIDECANDIDATE_H
#define WARPLINT_WARP_STRIDECANDIDATE_H

#include "warp/Strides.h"
#include "warp/Views.h"

namespace warplint {

/// Beyond this, the bytes between two threads are a row and not a record.
constexpr int64_t MaxRecordBytes = 256;

struct StrideCandidate : StridedAccess {
  Warp *In = nullptr;
  AddressAlgebra *Math = nullptr;
  /// The first lane's distance from the start of the buffer.
  int64_t Offset = 0;
  /// The lanes between those that lie a stride apart.
  unsigned Period = 1;

  const Polynomial &address() const { return Math->expand(MemOp->Address); }
  /// The first atom in the address that differs between lanes.
  const Value *laneAtom() const;
  /// What that is multiplied by.
  Polynomial laneCoefficient() const;
  /// The atoms that move the address by about one element.
  llvm::SmallVector<const Value *, 2> unitAtoms() const;
};

/// Whether the length of \p L comes from a factor of \p Stride, as a row's does
/// and a window's does not.
bool endsAt(const Loop &L, const Polynomial &Stride);

/// What \p Coordinate is split from, by however many divisions.
const Value *flatIndexOf(const Value *Coordinate);

} // namespace warplint

#endif
