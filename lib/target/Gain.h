// A kernel's time as written over its time with a fix, as users are told it.

#ifndef WARPLINT_TARGET_GAIN_H
#define WARPLINT_TARGET_GAIN_H

#include "llvm/ADT/StringRef.h"
#include <optional>

namespace warplint {

/// A fix that should gain less is not worth a default warning.
constexpr double DefaultMinGain = 1.15;

/// Nothing unless \p Text is a number of 1 or more.
std::optional<double> parseGain(llvm::StringRef Text);

/// "about 3x faster", no more exactly than the estimate deserves.
std::string gainPhrase(double Gain);

} // namespace warplint

#endif
