// Joins what the units say of a launch record.

#ifndef WARPLINT_FINDING_SAVINGS_H
#define WARPLINT_FINDING_SAVINGS_H

#include "finding/Report.h"
#include <set>

namespace warplint {

/// Leaves one entry for each kernel of \p Records in a merged report, the
/// heaviest first. One that some unit has matched is not stale in another,
/// whose kernel only has the same name.
void settleRecorded(Report &R, const std::set<SharedRecord> &Records);

/// The heaviest kernels that ran, and that none of the findings is in.
std::vector<const RecordedUse *> heaviestWithoutFinding(const Report &R);

} // namespace warplint

#endif
