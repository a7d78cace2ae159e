// `--fix`: tries the edits in every unit that they reach, and then makes them.

#ifndef WARPLINT_APPLY_FIXING_H
#define WARPLINT_APPLY_FIXING_H

#include "driver/RunOptions.h"
#include "finding/Sources.h"

namespace warplint {

struct FixOptions {
  bool UnsafeFixes = false, FixDiff = false;
};

struct FixOutcome {
  /// Files were written, so the findings are out of date.
  bool Edited = false;
  /// The findings whose fix failed its trial, each with the obstacle.
  std::vector<Finding> Dropped;
  /// The fingerprints of those whose edit was made.
  Arguments Made;
  Arguments Remarks;

  /// Takes those fixes from the same findings of a later run.
  void withdraw(llvm::MutableArrayRef<Finding> Findings) const;
};

/// With `--fix-diff` it prints the edits instead.
llvm::Expected<FixOutcome> fix(std::vector<Finding> Findings,
                               const Project &Linted, const FixOptions &Given,
                               const RunOptions &Run, const Sources &Files);

/// Why \p Findings were left, where they have an edit or were refused one.
Arguments remarksOnUnfixed(llvm::ArrayRef<Finding> Findings,
                           const FixOptions &Given, const Sources &Files);

} // namespace warplint

#endif
