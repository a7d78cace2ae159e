// Unrolls the loops that index an array.

#ifndef WARPLINT_CHECKS_LOCAL_ARRAY_UNROLL_H
#define WARPLINT_CHECKS_LOCAL_ARRAY_UNROLL_H

#include "ast/WrittenCode.h"
#include "model/KernelModel.h"
#include "rewrite/Repair.h"

namespace warplint {

SharedRepair unrollLoops(llvm::ArrayRef<const Loop *> Loops, WrittenCode &Code);

} // namespace warplint

#endif
