// Whether a finding has become worse.

#ifndef WARPLINT_REPORT_SEVERITY_H
#define WARPLINT_REPORT_SEVERITY_H

#include "report/Report.h"

namespace warplint {

struct Severity {
  bool Pedantic = false;
  /// A figure that is missing sets no limit.
  Figures Size;
  /// Zero sets no limit, and then the rule's thresholds gave the tier.
  double Gain = 0;

  Severity() = default;
  explicit Severity(const Finding &F)
      : Pedantic(F.Pedantic), Size(F.Size), Gain(F.Pays.Gain) {}

  /// How \p Now is worse than this, or "" if it is not.
  std::string growthTo(const Finding &Now) const;
  /// Whether \p Now is just as this says.
  bool describes(const Finding &Now) const;

  bool operator==(const Severity &Other) const { return key() == Other.key(); }
  /// The milder comes first.
  bool operator<(const Severity &Other) const { return key() < Other.key(); }

private:
  std::tuple<bool, bool, const Figures &, double> key() const {
    return {!Pedantic, Size.empty(), Size, Gain};
  }
  bool isPedantic(const Finding &F) const {
    return Gain == 0 && F.Pays.Gain > 0 ? F.Minor : F.Pedantic;
  }
};

} // namespace warplint

#endif
