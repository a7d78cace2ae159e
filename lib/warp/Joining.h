// How nvcc joins neighbouring accesses into wider ones: in shared memory, and
// in global memory within an aligned record or behind an aligned pointer.

#ifndef WARPLINT_WARP_JOINING_H
#define WARPLINT_WARP_JOINING_H

#include "model/Algebra.h"
#include "warp/WarpCost.h"
#include <set>

namespace warplint {

class Joining {
public:
  explicit Joining(const KernelModel &Model);

  /// The widest aligned piece of which a thread accesses over half in a row.
  int64_t widthOf(const Access &A);

private:
  /// Accesses that differ only by a constant, and so may become one.
  using Family = std::tuple<bool, size_t, const Loop *, const Value *,
                            Polynomial::TermList>;

  int64_t fixedPart(const Access &A);
  Family familyOf(const Access &A);
  int64_t provenAlignment(const Access &A);
  int64_t widthInRecord(const Access &A);

  const KernelModel &Model;
  Algebra Math;
  /// The Order of each statement of inline PTX.
  std::vector<unsigned> Assembly;
  std::map<Family, std::set<int64_t>> Neighbours;
};

Joining &joiningOf(const KernelModel &Model);

/// \p Addresses, each rounded down to a multiple of \p Width.
Lanes alignedDown(Lanes Addresses, int64_t Width);

/// What \p In asks for, from the start of the array.
WarpRequest sharedRequest(const Access &A, Warp &In);

/// Widens \p Request up to \p Width, as far as its lanes are aligned alike.
WarpRequest widened(WarpRequest Request, int64_t Width);

} // namespace warplint

#endif
