// Rewrites a promoted expression so that it stays in `float`.

#ifndef WARPLINT_CHECKS_DOUBLE_PROMOTION_NARROW_H
#define WARPLINT_CHECKS_DOUBLE_PROMOTION_NARROW_H

#include "ast/WrittenCode.h"
#include "checks/common/Warning.h"
#include "checks/double-promotion/Promotions.h"

namespace warplint {

MaybeFix narrow(const Promotion &P, WrittenCode &Code);

} // namespace warplint

#endif
