// The edits to try: warplint's own, or the user's patch.

#ifndef WARPLINT_TRIAL_CANDIDATES_H
#define WARPLINT_TRIAL_CANDIDATES_H

#include "finding/Report.h"
#include "flags/Job.h"
#include "frontend/Overlay.h"
#include <set>

namespace warplint {

struct Candidate {
  std::string Description;
  /// Null for a patch.
  const Finding *For = nullptr;
  Overlay Texts;
  /// Among the run's jobs, those whose kernels or launches it may change.
  std::set<size_t> Units;

  bool mayChange(const Outline &In, const Signature &Kernel) const;
};

/// One for each finding that has an edit which is meant to save time.
llvm::Expected<std::vector<Candidate>> candidatesIn(const Report &R,
                                                    llvm::ArrayRef<Job> Jobs);

/// Fails if it does not apply, or changes a file that no unit reads.
llvm::Expected<Candidate> candidateFromPatch(llvm::StringRef Path,
                                             llvm::ArrayRef<Job> Jobs);

} // namespace warplint

#endif
