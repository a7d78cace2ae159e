// Whether a finding is worth a warning. Nothing else decides that: a rule
// states its Grounds, the cost model gives an Estimate, and the user sets a
// Policy.

#ifndef WARPLINT_FINDING_TIER_H
#define WARPLINT_FINDING_TIER_H

#include "finding/Suggestion.h"
#include "target/Gain.h"

namespace warplint {

/// From the most pressing.
enum class Tier : uint8_t {
  Warning,
  /// Counted, and shown only on request.
  Pedantic,
  /// No finding as the code stands. The gate keeps track of it, since an edit
  /// elsewhere may bring it up.
  Masked,
};

/// What is lost if a finding is left alone.
enum class Harm : uint8_t {
  Time,
  /// Memory is reserved too, so no gain is too small.
  Memory,
  /// A benchmark is wrong. This and the next are never priced.
  Wrong,
  /// The program may fail, or give wrong results.
  Bug,
};

struct Grounds {
  Harm Does = Harm::Time;
  /// Why it may not be true, or its advice may not help.
  std::string Doubt;
  /// It is a small case of its pattern. That counts where a gain does not.
  bool Minor = false;
  /// It fails a threshold that the user has set.
  bool BelowOption = false;
  /// The pattern is in most kernels, so its fix must pay with no other.
  bool Common = false;
  /// Its instantiation is PyTorch's for `double`, which few programs run. It is
  /// no doubt, as the edit for the other types must suit this one too.
  bool DoubleOnly = false;
  /// What its Doubt becomes if only some instantiations show it.
  std::string DoubtOfSome;
  /// The check whose warning says more of the same cause.
  std::string ExplainedBy;
  /// The check whose edit of the kernel ends this too, or excludes its fix.
  std::string MootAfter;

  bool isMinor() const { return Minor || !Doubt.empty(); }
};

struct Policy {
  double MinGain = DefaultMinGain;
  bool ShowsPedantic = false;
  /// The checks whose findings the user will not hear of.
  std::vector<std::string> TurnedOff;
};

Tier tierOf(const Grounds &Basis, const Estimate &Pays, const Policy &Wanted);

} // namespace warplint

#endif
