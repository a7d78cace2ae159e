// Puts a barrier between the two accesses of a race.

#ifndef WARPLINT_CHECKS_SHARED_RACE_BARRIER_H
#define WARPLINT_CHECKS_SHARED_RACE_BARRIER_H

#include "ast/WrittenCode.h"
#include "prove/Witness.h"
#include "rewrite/Repair.h"

namespace warplint {

/// Only in the kernel's own body, as a helper has other callers.
SharedRepair addBarrier(const Race &R, const KernelModel &Model,
                        WrittenCode &Code);

} // namespace warplint

#endif
