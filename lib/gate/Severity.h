// Whether a finding has become worse.
//
// Its gain is a share of its kernel's time, and so rises when anything else in
// the kernel gets faster. That counts only if its own cost has grown too.

#ifndef WARPLINT_GATE_SEVERITY_H
#define WARPLINT_GATE_SEVERITY_H

#include "finding/Report.h"

namespace warplint {

struct Severity {
  bool Pedantic = false;
  /// It was not shown. It holds a finding back only if a neighbour masked it.
  bool Masked = false;
  /// A figure that is missing sets no limit.
  Figures Size;
  /// Zero sets no limit, and then the rule's thresholds gave the tier.
  double Gain = 0;
  Exposure Runs;

  Severity() = default;
  explicit Severity(const Finding &F)
      : Pedantic(F.isPedantic()), Size(F.Size), Gain(F.gain()), Runs(F.Runs) {}

  /// How \p Now is worse than this, or "" if it is not.
  std::string growthTo(const Finding &Now) const;
  /// Whether \p Now is just as this says.
  bool describes(const Finding &Now) const;

  bool operator==(const Severity &Other) const { return key() == Other.key(); }
  /// The milder comes first.
  bool operator<(const Severity &Other) const { return key() < Other.key(); }

private:
  std::tuple<bool, bool, bool, const Figures &, double, int64_t, int64_t>
  key() const {
    return {!Masked, !Pedantic,    Size.empty(), Size,
            Gain,    Runs.PerWarp, Runs.Warps};
  }
  bool isPedantic(const Finding &F) const {
    return Gain == 0 && F.gain() > 0 ? F.Basis.isMinor() : F.isPedantic();
  }
  std::string ownGrowthTo(const Finding &Now) const;
  bool runsMoreIn(const Finding &Now) const;
};

} // namespace warplint

#endif
