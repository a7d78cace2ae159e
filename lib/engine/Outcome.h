// What one edit gains beside others, and which of its alternatives is best.

#ifndef WARPLINT_ENGINE_OUTCOME_H
#define WARPLINT_ENGINE_OUTCOME_H

#include "cost/Estimator.h"
#include "engine/Warning.h"
#include "llvm/ADT/SetVector.h"

namespace warplint {

using Changes = llvm::SmallSetVector<const Remedy *, 4>;

/// How much more \p Is must gain than simpler advice that pays.
double marginFor(Remedy::Kind Is);

double gainOf(const Time &Before, const Time &After);

struct Outcome {
  const Warning::Alternative *By = nullptr;
  Estimator *In = nullptr;
  /// The edits that are made before it, and those with its own.
  Changes Given, Made;
  Time Before, After;

  double gain() const { return By ? gainOf(Before, After) : 0; }
  bool pays() const { return By && gain() >= leastGain(In->assumesSizes()); }
  const Remedy *change() const { return &*By->Change; }
};

/// The best advice, and better advice that changes a layout.
struct Outcomes {
  Outcome Advised, Other;
};

/// Tries \p Alternatives after the edits \p Given. It leaves out those that
/// would regroup the threads a second time, or without \p MayRegroup at all.
Outcomes bestOf(llvm::ArrayRef<const Warning::Alternative *> Alternatives,
                Estimator &In, const Changes &Given, bool MayRegroup = true);

} // namespace warplint

#endif
