// The edit that gives a kernel's loop more blocks.

#ifndef WARPLINT_CHECKS_UNDERFILLED_LAUNCH_SPREAD_H
#define WARPLINT_CHECKS_UNDERFILLED_LAUNCH_SPREAD_H

#include "checks/underfilled-launch/Underfill.h"
#include "rewrite/Uses.h"

namespace warplint {

/// The kernel then suits any grid, so only the launch of \p U is changed.
SharedRepair spreadLoop(const Underfill &U, const KernelModel &Model,
                        UseClassifier &Uses);

} // namespace warplint

#endif
