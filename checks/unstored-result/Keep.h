// Passes an unstored result to warplint::keep.

#ifndef WARPLINT_CHECKS_UNSTORED_RESULT_KEEP_H
#define WARPLINT_CHECKS_UNSTORED_RESULT_KEEP_H

#include "ast/WrittenCode.h"
#include "checks/common/Warning.h"
#include "clang/AST/Expr.h"

namespace warplint {

MaybeFix keepResult(const Object &Holder, WrittenCode &Code);

} // namespace warplint

#endif
