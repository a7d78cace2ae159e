// The kernels that have most to gain.

#ifndef WARPLINT_FINDING_RANKING_H
#define WARPLINT_FINDING_RANKING_H

#include "finding/Finding.h"

namespace warplint {

struct RankedKernel {
  /// Its warnings that claim time, the largest gain first.
  std::vector<const Finding *> Edits;
  /// Of them all together.
  double Gain = 0;
  uint64_t SavedNs = 0;
  /// Of all kernels' recorded time.
  double SavedShare = 0;
};

/// By the time to be saved if a profile or a record has it, and then by gain.
std::vector<RankedKernel> rankKernels(llvm::ArrayRef<Finding> Findings);

} // namespace warplint

#endif
