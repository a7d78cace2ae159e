// The command line.

#ifndef WARPLINT_VALIDATION_CORE_OPTIONS_H
#define WARPLINT_VALIDATION_CORE_OPTIONS_H

#include "core/Results.h"

namespace warplint::validate {

struct Options {
  Filter Wanted;
  bool Help = false;
  bool List = false;
  bool VerifyOnly = false;
  bool RatesOnly = false;
  bool Counters = true;
  /// "-" is standard output.
  std::optional<std::string> JsonPath;
  std::optional<size_t> DataBytes;
};

extern const char *const Usage;

/// \p Arguments excludes the program's name. Throws on wrong usage.
Options parseOptions(const std::vector<std::string> &Arguments);

/// How much data a comparison gets: several times the L2 cache, if it fits.
size_t chooseDataBytes(const Options &Given, const Machine &Host);

} // namespace warplint::validate

#endif // WARPLINT_VALIDATION_CORE_OPTIONS_H
