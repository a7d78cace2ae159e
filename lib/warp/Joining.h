// How nvcc joins neighbouring accesses to shared memory into wider ones.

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
  using Family = std::tuple<bool, const Loop *, const Value *,
                            std::map<Polynomial::Product, int64_t>>;

  int64_t fixedPart(const Access &A);
  Family familyOf(const Access &A);
  int64_t provenAlignment(const Access &A);

  Algebra Math;
  std::map<Family, std::set<int64_t>> Neighbours;
};

/// What \p In asks for, from the start of the array.
WarpRequest sharedRequest(const Access &A, Warp &In);

/// Widens \p Request up to \p Width, as far as its lanes are aligned alike.
WarpRequest widened(WarpRequest Request, int64_t Width);

} // namespace warplint

#endif
