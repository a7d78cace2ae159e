// Declares a parameter `__grid_constant__ const`.

#ifndef WARPLINT_CHECKS_PARAMETER_COPY_GRIDCONSTANT_H
#define WARPLINT_CHECKS_PARAMETER_COPY_GRIDCONSTANT_H

#include "ast/WrittenCode.h"
#include "checks/common/Warning.h"
#include "clang/AST/Expr.h"

namespace warplint {

MaybeFix markGridConstant(const clang::ParmVarDecl &Parameter,
                          WrittenCode &Code);

} // namespace warplint

#endif
