// What each of a kernel's edits gains, alone and among the others.
//
// Two bank conflicts in one kernel may each gain 1.05x alone, as the other
// still bounds it. So an edit that does not pay alone is tried again after the
// rest.

#ifndef WARPLINT_ENGINE_PAYOFFS_H
#define WARPLINT_ENGINE_PAYOFFS_H

#include "cost/Time.h"
#include "engine/Locator.h"
#include "engine/Warning.h"

namespace warplint {

/// One edit, and the alternatives for it.
struct Choice {
  llvm::StringRef Rule;
  const Warning *First = nullptr;
  /// All that it ends. Each is told how often it runs.
  llvm::ArrayRef<Warning *> Members;
  /// Each has a Change. Several choices may share one.
  llvm::SmallVector<Warning::Alternative *, 2> Alternatives;
  /// The user can be expected to make it, so other gains may depend on it.
  bool Counts = true;

  // The outcome.
  const Warning::Alternative *Chosen = nullptr;
  Suggestion Advised, OtherLayout;
  Time Before, After;
  /// It counts, and pays.
  bool Needed = false;
};

/// Fills in the outcome of each, and how often its warnings run.
void choose(llvm::MutableArrayRef<Choice> Choices, const KernelModel &Model,
            const Gpu &On, Locator &Places);

Estimate estimateOf(const Time &Before, const Time &After, const Gpu &On);

} // namespace warplint

#endif
