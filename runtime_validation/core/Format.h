// Numbers as text.

#ifndef WARPLINT_VALIDATION_CORE_FORMAT_H
#define WARPLINT_VALIDATION_CORE_FORMAT_H

#include <iomanip>
#include <sstream>
#include <string>

namespace warplint::validate {

inline std::string withDecimals(double Value, int Decimals) {
  std::ostringstream Out;
  Out << std::fixed << std::setprecision(Decimals) << Value;
  return Out.str();
}

inline std::string withDigits(double Value, int Digits) {
  std::ostringstream Out;
  Out << std::setprecision(Digits) << Value;
  return Out.str();
}

} // namespace warplint::validate

#endif // WARPLINT_VALIDATION_CORE_FORMAT_H
