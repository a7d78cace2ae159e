#include "finding/Tier.h"

namespace warplint {

/// Of the fix of a common pattern, for that to be a finding at all.
constexpr double LeastCommonGain = 1.1;
/// Most kernels with such a pattern are launched small. So at assumed sizes its
/// fix must pay in a small problem too, or else be this large.
constexpr double LeastSmallGain = 1.2, LargeCommonGain = 3;

Tier tierOf(const Grounds &Basis, const Estimate &Pays, const Policy &Wanted) {
  auto IsOff = [&](const std::string &Check) {
    return llvm::is_contained(Wanted.TurnedOff, Check);
  };
  auto IsOn = [&](const std::string &Check) {
    return !Check.empty() && !IsOff(Check);
  };
  if (IsOn(Basis.ExplainedBy) ||
      (Basis.Common && (Pays.Alone > 0 ||
                        Pays.Gain < std::min(LeastCommonGain, Wanted.MinGain))))
    return Tier::Masked;
  if (!Basis.Doubt.empty() || Basis.BelowOption || Basis.DoubleOnly ||
      IsOn(Basis.MootAfter))
    return Tier::Pedantic;
  if (Basis.Does != Harm::Time || Pays.Gain == 0)
    return Basis.Minor ? Tier::Pedantic : Tier::Warning;
  if (Basis.Common && Pays.IfSmall > 0 && Pays.IfSmall < LeastSmallGain &&
      Pays.Gain < LargeCommonGain && Wanted.MinGain >= DefaultMinGain)
    return Tier::Pedantic;
  const bool LeftAlone = llvm::any_of(
      Pays.Needs, [&](const Note &Other) { return IsOff(Other.Message); });
  return (LeftAlone ? Pays.Alone : Pays.Gain) <
                 leastGain(Pays.IfSmall > 0, Wanted.MinGain)
             ? Tier::Pedantic
             : Tier::Warning;
}

} // namespace warplint
