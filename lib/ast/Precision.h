// Which parts of a `double` expression nvcc computes in `double`.

#ifndef WARPLINT_AST_PRECISION_H
#define WARPLINT_AST_PRECISION_H

#include "clang/AST/Expr.h"

namespace warplint {

/// \p E without parentheses and their like.
const clang::Expr &bare(const clang::Expr &E);

std::optional<double> doubleConstant(const clang::Expr &E,
                                     const clang::ASTContext &Context);

/// Whether \p S calls `pow`.
bool isPower(const clang::Stmt &S);

/// If it does so with a literal 2, 3 or 4, that number; otherwise zero.
unsigned smallExponent(const clang::Stmt &S);

/// If \p E names a local `auto` variable that is a `double` and is never
/// assigned to, its initialiser; otherwise null.
const clang::Expr *deducedDouble(const clang::Expr &E);

/// Whether \p E is an overloaded operator that gives a `double` for a `double`
/// and a class of less precision, such as at::Half.
bool promotesClass(const clang::Expr &E);

// A root is a `double` that becomes a `float`, a compound assignment that does
// so, or a comparison of `double`s.

/// Whether nvcc does all of \p Root in `float`, as the result is the same.
bool staysFloat(const clang::Expr &Root, const clang::ASTContext &Context);

/// Visits \p Root, and all that computes or converts a `double` for it.
void forEachDoubleNode(const clang::Expr &Root,
                       llvm::function_ref<void(const clang::Stmt &)> Visit);

} // namespace warplint

#endif
