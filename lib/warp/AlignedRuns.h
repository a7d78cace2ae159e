// The vectors that nvcc makes of neighbouring global accesses, once it knows
// how their pointer is aligned.
//
//   out = (float *)__builtin_assume_aligned(out, 16);
//   out[4 * t] = a;      One 8-byte store
//   out[4 * t + 1] = b;
//   if (c) log[t] = c;   A branch, inline PTX or an alias ends the run
//
//   out[4 * t + 2] = c;  And another
//   out[4 * t + 3] = d;

#ifndef WARPLINT_WARP_ALIGNEDRUNS_H
#define WARPLINT_WARP_ALIGNEDRUNS_H

#include "model/KernelModel.h"
#include <set>

namespace warplint {

struct AlignedRun {
  /// Of the instruction that serves the access.
  int64_t Width = 0;
  /// What parts it from a neighbour, if anything does.
  const Point *Break = nullptr;
};

/// The widest aligned piece around \p Own, of \p Most bytes at most, that the
/// accesses at \p Used fill. A load may fetch a little too much.
int64_t widestPiece(const Access &A, int64_t Own, const std::set<int64_t> &Used,
                    int64_t Most);

/// If \p Pointer is known to be a multiple of \p Bytes.
AlignedRun alignedRun(const Access &A, const Value &Pointer, int64_t Bytes,
                      const KernelModel &Model);

/// The width under the kernel's own calls of `__builtin_assume_aligned`.
int64_t hintedWidth(const Access &A, const KernelModel &Model);

} // namespace warplint

#endif
