// The traffic of the registers that ptxas has spilled.

#ifndef WARPLINT_COST_SPILLS_H
#define WARPLINT_COST_SPILLS_H

#include "cost/Workload.h"

namespace warplint {

/// ptxas does not say where they are, so each instruction of \p Counts gets its
/// share.
void addSpills(Workload &Counts, const KernelModel &Model);

} // namespace warplint

#endif
