// Shared accesses whose lanes queue at one bank, and a padding that ends it.

#ifndef WARPLINT_CHECKS_SHARED_BANK_CONFLICT_BANKCONFLICTS_H
#define WARPLINT_CHECKS_SHARED_BANK_CONFLICT_BANKCONFLICTS_H

#include "cost/WarpCost.h"

namespace warplint {

struct BankConflict {
  const Access *MemOp = nullptr;
  Configuration Config;
  /// As wide as the compiler can make it, by joining neighbouring accesses.
  WarpRequest Request;
  Wavefronts Cost;
  /// Under half of the first warp makes it, and the last warp does not.
  bool ByFewThreads = false;

  /// Making every row of RowBytes longer by PadBytes leaves no access to the
  /// array worse than it is, and none above PaddedWays. Zero if no padding was
  /// found, or some access could not be checked.
  int64_t RowBytes = 0, PadBytes = 0, ElementBytes = 0;
  unsigned PaddedWays = 0;
};

/// The live accesses with a conflict of at least \p MinWays in every warp that
/// was sampled, the worst first. A run-time stride proves nothing.
std::vector<BankConflict> findBankConflicts(const KernelModel &Model,
                                            unsigned MinWays);

} // namespace warplint

#endif
