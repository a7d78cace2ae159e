// Moves loads in front of their loop.

#ifndef WARPLINT_CHECKS_BLOCK_UNIFORM_LOAD_HOIST_H
#define WARPLINT_CHECKS_BLOCK_UNIFORM_LOAD_HOIST_H

#include "ast/WrittenCode.h"
#include "checks/common/Warning.h"
#include "clang/AST/Expr.h"

namespace warplint {

/// All of \p Loads lie in \p L.
MaybeFix hoistLoads(llvm::ArrayRef<const Access *> Loads, const Loop &L,
                    WrittenCode &Code);

} // namespace warplint

#endif
