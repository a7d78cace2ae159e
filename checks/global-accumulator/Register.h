// Keeps sums in local variables while their loop runs.

#ifndef WARPLINT_CHECKS_GLOBAL_ACCUMULATOR_REGISTER_H
#define WARPLINT_CHECKS_GLOBAL_ACCUMULATOR_REGISTER_H

#include "ast/WrittenCode.h"
#include "checks/common/Warning.h"

namespace warplint {

/// All of \p Stores lie in \p L.
MaybeFix keepInRegisters(llvm::ArrayRef<const Access *> Stores, const Loop &L,
                         const KernelModel &Model, WrittenCode &Code);

} // namespace warplint

#endif
