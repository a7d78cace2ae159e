// The summary's lists of kernels.

#ifndef WARPLINT_TOOLS_KERNELS_H
#define WARPLINT_TOOLS_KERNELS_H

#include "finding/Sources.h"

namespace warplint {

/// Those that should gain most, and then a record's heaviest with no finding.
void printKernelLists(const Report &R, const Sources &Files);

/// Those that have changed since they were recorded.
Arguments remarksOnRecord(const Report &R, const Sources &Files);

} // namespace warplint

#endif
