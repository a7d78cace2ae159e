// The tables that a user reads.

#ifndef WARPLINT_VALIDATION_CORE_TEXTREPORT_H
#define WARPLINT_VALIDATION_CORE_TEXTREPORT_H

#include "core/Results.h"

namespace warplint::validate {

std::string listingText(const std::vector<Experiment> &Entries);

std::string resultsText(const Results &Run);
std::string ratesText(const Results &Run);

/// Names each wrong result and unconfirmed default warning, then counts.
std::string summaryText(const std::vector<Outcome> &Outcomes);

/// The name of a case, or of one point of a sweep.
std::string pointName(const Experiment &Entry, size_t Index);

} // namespace warplint::validate

#endif // WARPLINT_VALIDATION_CORE_TEXTREPORT_H
