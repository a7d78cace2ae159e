// Values that are the same whenever and however the code is built and run.

#ifndef WARPLINT_REWRITE_FIXEDVALUES_H
#define WARPLINT_REWRITE_FIXEDVALUES_H

#include "ast/WrittenCode.h"
#include "clang/AST/Expr.h"

namespace warplint {

/// What \p Variable holds wherever it is read, or null.
const clang::Expr *onlyValueOf(const clang::VarDecl &Variable,
                               clang::SourceLocation Use, WrittenCode &Code);

/// Whether no caller, macro or template argument can change \p E.
bool isSettled(const clang::Expr &E, WrittenCode &Code);

} // namespace warplint

#endif
