// Waits for the device before a clock is read.

#ifndef WARPLINT_CHECKS_UNSYNCHRONIZED_TIMING_WAIT_H
#define WARPLINT_CHECKS_UNSYNCHRONIZED_TIMING_WAIT_H

#include "ast/WrittenCode.h"
#include "checks/common/Warning.h"
#include "clang/AST/Expr.h"

namespace warplint {

MaybeFix waitBefore(const clang::Stmt &Statement,
                    const clang::FunctionDecl &Function, WrittenCode &Code);

} // namespace warplint

#endif
