// The parts of `for (int i = first; i < end; i += step)`.

#ifndef WARPLINT_REWRITE_LOOPHEADER_H
#define WARPLINT_REWRITE_LOOPHEADER_H

#include "model/KernelModel.h"
#include "rewrite/Uses.h"

namespace warplint {

struct LoopHeader {
  const clang::ForStmt *For = nullptr;
  const clang::VarDecl *Counter = nullptr;
  const clang::Expr *First = nullptr;
  /// `<` or `<=`.
  const clang::BinaryOperator *Test = nullptr;
  /// Null for `++i`.
  const clang::Expr *Step = nullptr;
};

/// Proves that \p L has that form, and that its body neither changes the
/// counter nor leaves early. A counter that is declared before the loop has no
/// use for its last value.
std::optional<LoopHeader> headerOf(const Loop &L, UseClassifier &Uses,
                                   Proof &Holds);

/// Whether each use of \p Counter lies in one loop that starts it afresh.
bool isOnlyCounter(const clang::VarDecl &Counter, const clang::FunctionDecl &In,
                   UseClassifier &Uses);

/// For an edit that makes \p Counter take longer steps.
void assumeNoOverflow(const clang::VarDecl &Counter, Proof &Holds);

/// Whether a shuffle can move a \p T.
bool isWordOrMore(clang::QualType T, const clang::ASTContext &Context);

} // namespace warplint

#endif
