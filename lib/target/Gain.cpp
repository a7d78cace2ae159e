#include "target/Gain.h"
#include "llvm/Support/FormatVariadic.h"
#include <cmath>

namespace warplint {

std::optional<double> parseGain(llvm::StringRef Text) {
  double Gain = 0;
  if (Text.getAsDouble(Gain) || !std::isfinite(Gain) || Gain < 1)
    return std::nullopt;
  return Gain;
}

constexpr double Least = 1.05, Most = 30;

static std::string factor(double Gain) {
  // Near a bar it is rounded down, so that it never seems to be over it.
  const double Hundredths = std::round(Gain * 100);
  const double Rounded = Gain < 1.2 || (Gain >= 1.35 && Gain < MinAssumedGain)
                             ? std::floor(Hundredths / 5) * 5
                         : Gain < 2  ? std::round(Gain * 10) * 10
                         : Gain < 3  ? std::round(Gain * 2) * 50
                         : Gain < 10 ? std::round(Gain) * 100
                                     : std::round(Gain / 5) * 500;
  const std::string Digits = llvm::formatv("{0:F2}", Rounded / 100);
  return llvm::StringRef(Digits).rtrim('0').rtrim('.').str() + "x";
}

std::string gainPhrase(double Gain) {
  return Gain < Least  ? "no faster"
         : Gain > Most ? "over " + factor(Most) + " faster"
                       : "about " + factor(Gain) + " faster";
}

std::string gainPhrase(double Gain, double Other) {
  constexpr double FarApart = 2;
  const double Low = std::clamp(std::min(Gain, Other), 1.0, Most),
               High = std::min(std::max(Gain, Other), Most);
  if (Other > 0 && High >= Low * FarApart)
    return factor(Low) + " to " + factor(High) + " faster";
  // Real extensions seldom gained as much as was estimated at assumed sizes.
  return (Other > 0 && Gain >= Least && Gain <= Most ? "up to " : "") +
         gainPhrase(Gain);
}

} // namespace warplint
