// Counts memory sectors by running the cases again under Nsight Compute.

#ifndef WARPLINT_VALIDATION_CORE_COUNTERS_H
#define WARPLINT_VALIDATION_CORE_COUNTERS_H

#include "core/Results.h"

namespace warplint::validate {

/// Fills in the sectors of the cases among \p Outcomes from ncu's raw CSV page,
/// which holds one launch of each flagged and each fixed kernel, in order.
/// Returns why it could not, and then changes nothing.
std::string readCounters(const std::string &NcuOutput,
                         std::vector<Outcome> &Outcomes);

/// Profiles `Program --verify-only` and passes the output to readCounters.
std::string collectCounters(const std::string &Program,
                            std::vector<Outcome> &Outcomes);

} // namespace warplint::validate

#endif // WARPLINT_VALIDATION_CORE_COUNTERS_H
