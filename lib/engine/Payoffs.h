// What each of a kernel's edits gains, alone and among the others.

#ifndef WARPLINT_ENGINE_PAYOFFS_H
#define WARPLINT_ENGINE_PAYOFFS_H

#include "engine/Warning.h"

namespace warplint {

/// One edit, and the ways to make it.
struct Choice {
  llvm::StringRef Rule;
  const Warning *First = nullptr;
  /// All that it ends. Each is told how often it runs.
  llvm::ArrayRef<Warning *> Members;
  /// Each has a Change. Several choices may have one way.
  llvm::SmallVector<Warning::Way *, 2> Ways;
  /// The user can be expected to make it, so other gains may depend on it.
  bool Counts = true;

  const Warning::Way *Chosen = nullptr;
  Warning::Payoff Pays;
  /// It counts, and pays.
  bool Needed = false;
};

/// Fills in the last three members of each, and how often its warnings run.
void choose(llvm::MutableArrayRef<Choice> Choices, const KernelModel &Model,
            const Gpu &On);

} // namespace warplint

#endif
