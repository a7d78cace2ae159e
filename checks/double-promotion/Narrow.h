// Rewrites a promoted expression so that it stays in `float`.

#ifndef WARPLINT_CHECKS_DOUBLE_PROMOTION_NARROW_H
#define WARPLINT_CHECKS_DOUBLE_PROMOTION_NARROW_H

#include "ast/WrittenCode.h"
#include "checks/double-promotion/Promotions.h"
#include "rewrite/Repair.h"

namespace warplint {

SharedRepair narrow(const Promotion &P, WrittenCode &Code);

} // namespace warplint

#endif
