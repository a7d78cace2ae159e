// A kernel's time as written over its time with a fix, as users are told it.

#ifndef WARPLINT_TARGET_GAIN_H
#define WARPLINT_TARGET_GAIN_H

#include "llvm/ADT/StringRef.h"
#include <optional>

namespace warplint {

/// A fix that should gain less is not worth a default warning.
constexpr double DefaultMinGain = 1.15;

/// The same where the sizes are guessed. Of such fixes in real programs, most
/// of those below it did not pay: see tools/gains/times/h200-programs.tsv.
constexpr double MinAssumedGain = 1.4;

/// What a fix must gain if the user wants \p Wanted. One who lowers that is
/// told of uncertain gains too.
inline double leastGain(bool SizesAssumed, double Wanted = DefaultMinGain) {
  return SizesAssumed && Wanted >= DefaultMinGain
             ? std::max(Wanted, MinAssumedGain)
             : Wanted;
}

/// Nothing unless \p Text is a number of 1 or more.
std::optional<double> parseGain(llvm::StringRef Text);

/// "about 3x faster", no more exactly than the estimate deserves.
std::string gainPhrase(double Gain);
/// \p Other is the gain in a small problem, or zero if the sizes are known. If
/// they are not: "up to about 3x faster", or "2x to 6x faster" if the two are
/// far apart.
std::string gainPhrase(double Gain, double Other);

} // namespace warplint

#endif
