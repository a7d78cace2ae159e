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

std::string gainPhrase(double Gain) {
  constexpr double Least = 1.05, Most = 30;
  if (Gain < Least)
    return "no faster";
  if (Gain > Most)
    return llvm::formatv("over {0:F0}x faster", Most);
  // Near the bar it is rounded down, so that it never seems to be over it.
  const double Hundredths = std::round(Gain * 100);
  const double Rounded = Gain < 1.2  ? std::floor(Hundredths / 5) * 5
                         : Gain < 2  ? std::round(Gain * 10) * 10
                         : Gain < 3  ? std::round(Gain * 2) * 50
                         : Gain < 10 ? std::round(Gain) * 100
                                     : std::round(Gain / 5) * 500;
  const std::string Digits = llvm::formatv("{0:F2}", Rounded / 100);
  return "about " + llvm::StringRef(Digits).rtrim('0').rtrim('.').str() +
         "x faster";
}

} // namespace warplint
