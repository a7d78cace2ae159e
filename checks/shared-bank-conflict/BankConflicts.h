// Shared accesses whose lanes queue at one bank, and a layout that ends it.

#ifndef WARPLINT_CHECKS_SHARED_BANK_CONFLICT_BANKCONFLICTS_H
#define WARPLINT_CHECKS_SHARED_BANK_CONFLICT_BANKCONFLICTS_H

#include "warp/WarpCost.h"

namespace warplint {

/// A layout that leaves no access to an array worse than it is, and none above
/// Ways. Its numbers are in elements.
struct Layout {
  unsigned Ways = 0;
  /// If Pad is not zero, every Row gets so much longer.
  int64_t Row = 0, Pad = 0;
  /// Otherwise, the flat index `i` becomes `i ^ (i / Row % Turns * Unit)`.
  int64_t Turns = 0, Unit = 0;
};

struct BankConflict {
  const Access *MemOp = nullptr;
  Configuration Config;
  /// As wide as the compiler can make it, by joining neighbouring accesses.
  WarpRequest Request;
  Wavefronts Cost;
  /// Under half of the first warp makes it, and the last warp does not.
  bool ByFewThreads = false;

  /// Missing if none was found, or some access could not be checked.
  std::optional<Layout> Better = std::nullopt;
};

/// The live accesses with a conflict of at least \p MinWays in every warp that
/// was sampled, the worst first. A run-time stride proves nothing.
std::vector<BankConflict> findBankConflicts(const KernelModel &Model,
                                            unsigned MinWays);

} // namespace warplint

#endif
