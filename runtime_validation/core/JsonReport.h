// The stored format of results, which docs/validation.md specifies.

#ifndef WARPLINT_VALIDATION_CORE_JSONREPORT_H
#define WARPLINT_VALIDATION_CORE_JSONREPORT_H

#include "core/Results.h"

namespace warplint::validate {

/// The results' layout without the machine and the measurements.
std::string listingJson(const std::vector<Experiment> &Entries);

std::string resultsJson(const Results &Run);

} // namespace warplint::validate

#endif // WARPLINT_VALIDATION_CORE_JSONREPORT_H
