// Accesses as nvcc sees them once it has unrolled what it will.

#ifndef WARPLINT_WARP_UNROLLED_H
#define WARPLINT_WARP_UNROLLED_H

#include "model/Algebra.h"

namespace warplint {

/// The addresses of an access once the loops around it are unrolled.
struct Unrolled {
  Unrolled(const Access &A, const Polynomial &Address);

  /// Has no constant term.
  Polynomial Base;
  llvm::SmallVector<int64_t> Offsets;
  /// The place of the outermost of those loops, or else of the access.
  const Point *At = nullptr;
  /// The last Order of that.
  unsigned End = 0;
};

bool isOnEveryTrip(const Point &P, const Loop &L);
/// Whether \p P lies in a loop that leaves only copies of its code.
bool isCopiedOut(const Point &P);

} // namespace warplint

#endif
