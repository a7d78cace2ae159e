// The edit that lets another axis of the block take the place of x.
//
// Each thread keeps its work and its block, and only its name changes. So the
// results are the same, unless the lanes of a warp work together.

#ifndef WARPLINT_REWRITE_EXCHANGE_H
#define WARPLINT_REWRITE_EXCHANGE_H

#include "ast/WrittenCode.h"
#include "model/KernelModel.h"
#include "rewrite/Repair.h"

namespace warplint {

SharedRepair exchangeAxes(unsigned Axis, const KernelModel &Model,
                          WrittenCode &Code);

} // namespace warplint

#endif
