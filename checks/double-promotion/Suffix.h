// Makes `double` literals `float`.

#ifndef WARPLINT_CHECKS_DOUBLE_PROMOTION_SUFFIX_H
#define WARPLINT_CHECKS_DOUBLE_PROMOTION_SUFFIX_H

#include "ast/WrittenCode.h"
#include "checks/common/Warning.h"
#include "clang/AST/Expr.h"

namespace warplint {

MaybeFix suffixLiterals(llvm::ArrayRef<const clang::FloatingLiteral *> Literals,
                        WrittenCode &Code);

} // namespace warplint

#endif
