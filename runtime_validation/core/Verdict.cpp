#include "core/Verdict.h"

#include <algorithm>
#include <cmath>

namespace warplint::validate {
namespace {

/// Harmless rewrites of a kernel move its time by less than this factor.
constexpr double TimeMargin = 1.15;
/// Well above the granularity of the driver's allocator.
constexpr double MemoryMargin = 16 * MiB;
/// For WorkFactor times the work; launch overhead keeps growth below that.
constexpr double FlatBelow = 1.5;
constexpr double GrowsAbove = 3;

enum class Band { Below, Within, Above, Unclear };

/// A precise estimate is placed by its median: that its interval touches a
/// limit is not noise, and more samples would not move it.
Band place(const Estimate &Value, double Lower, double Upper) {
  auto BandOf = [&](double X) {
    return X < Lower ? Band::Below : X > Upper ? Band::Above : Band::Within;
  };
  if (Value.isPrecise() || BandOf(Value.Low) == BandOf(Value.High))
    return BandOf(Value.Median);
  return Band::Unclear;
}

Verdict judgeCost(Band Where) {
  constexpr Verdict ByBand[] = {Verdict::Refuted, Verdict::NoCost,
                                Verdict::Confirmed, Verdict::TooNoisy};
  return ByBand[static_cast<int>(Where)];
}

Verdict judgeGrowth(const Estimate &Flagged, const Estimate &Fixed) {
  const Band Before = place(Flagged, FlatBelow, GrowsAbove);
  const Band After = place(Fixed, FlatBelow, GrowsAbove);
  if (Before == Band::Unclear || After == Band::Unclear)
    return Verdict::TooNoisy;
  // Otherwise the work was never deleted, or the fix does not bring it back.
  return Before == Band::Below && After == Band::Above ? Verdict::Confirmed
                                                       : Verdict::Refuted;
}

} // namespace

const char *spell(Verdict Judged) {
  constexpr const char *Names[] = {"confirmed", "no measurable cost", "refuted",
                                   "too noisy", "wrong result"};
  return Names[static_cast<int>(Judged)];
}

Verdict judge(const Comparison &Measured) {
  if (!Measured.Mismatch.empty())
    return Verdict::WrongResult;
  if (Measured.Claim == Cost::Result)
    return Measured.Symptom.empty() ? Verdict::NoCost : Verdict::Confirmed;
  if (Measured.Claim == Cost::Growth)
    return judgeGrowth(Measured.Flagged.Growth.value(),
                       Measured.Fixed.Growth.value());
  if (Measured.Claim == Cost::Memory)
    return judgeCost(place(Measured.SavedBytes, -MemoryMargin, MemoryMargin));
  return judgeCost(place(Measured.Ratio, 1 / TimeMargin, TimeMargin));
}

bool fails(const Outcome &Measured) {
  return std::any_of(Measured.Points.begin(), Measured.Points.end(),
                     [&](const Comparison &Each) {
                       const Verdict Judged = judge(Each);
                       return Measured.Subject.Level == Tier::Default
                                  ? Judged != Verdict::Confirmed
                                  : Judged == Verdict::WrongResult;
                     });
}

bool agrees(double Actual, double Expected, bool IsFloat) {
  if (!IsFloat)
    return Actual == Expected;
  return std::isfinite(Expected) &&
         std::abs(Actual - Expected) <= 1e-4 * std::abs(Expected) + 1e-6;
}

} // namespace warplint::validate
