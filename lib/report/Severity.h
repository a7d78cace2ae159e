// Whether a finding has become worse.

#ifndef WARPLINT_REPORT_SEVERITY_H
#define WARPLINT_REPORT_SEVERITY_H

#include "report/Report.h"

namespace warplint {

struct Severity {
  bool Pedantic = false;
  /// A figure that is missing sets no limit.
  Figures Size;

  Severity() = default;
  explicit Severity(const Finding &F) : Pedantic(F.Pedantic), Size(F.Size) {}

  /// How \p Now is worse than this, or "" if it is not.
  std::string growthTo(const Severity &Now) const;

  bool operator==(const Severity &Other) const {
    return Pedantic == Other.Pedantic && Size == Other.Size;
  }
  /// The milder comes first.
  bool operator<(const Severity &Other) const {
    return std::tuple(!Pedantic, Size.empty(), Size) <
           std::tuple(!Other.Pedantic, Other.Size.empty(), Other.Size);
  }
};

} // namespace warplint

#endif
