// One plan for each kernel: which edits to make, and what each gains.
//
// Every edit is first tried alone. A kernel's threads can be regrouped in only
// one way, so the best such edit is settled next, and the rest are tried after
// it. Two bank conflicts may each gain 1.05x alone, as the other still bounds
// the kernel; so an edit that does not pay is tried again after all the others.
// Last, like edits are joined, and the whole plan is timed.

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
  llvm::SmallVector<const Warning::Alternative *, 2> Alternatives;
  /// The user can be expected to make it, so other gains may depend on it.
  bool Counts = true;

  // The outcome.
  const Warning::Alternative *Chosen = nullptr;
  /// In a template, those with an edit that would not slow this instantiation.
  llvm::SmallVector<const Warning::Alternative *, 2> Harmless;
  Suggestion Advised, OtherLayout;
  /// The rule whose edit leaves this one nothing, or contradicts it.
  llvm::StringRef MootAfter;
  /// Other choices take the same advice, and have the gain of them all.
  bool Joined = false;
  /// It counts, and pays.
  bool Needed = false;
};

/// Fills in the outcome of each, and how often its warnings run.
void choose(llvm::MutableArrayRef<Choice> Choices, const KernelModel &Model,
            const Gpu &On, Locator &Places);

Estimate estimateOf(const Time &Before, const Time &After, const Gpu &On);

} // namespace warplint

#endif
