// Makes one finding of the warnings that one edit ends.

#ifndef WARPLINT_CHECKS_COMMON_JOINED_H
#define WARPLINT_CHECKS_COMMON_JOINED_H

#include "checks/common/Warning.h"

namespace warplint {

/// Keeps their order, by the first of each.
std::vector<Warning> joinByEdit(std::vector<Warning> All);

} // namespace warplint

#endif
