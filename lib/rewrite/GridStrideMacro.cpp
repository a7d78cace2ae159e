#include "rewrite/GridStrideMacro.h"
#include "ast/SourceQueries.h"
#include "rewrite/ThreadIndices.h"

using namespace clang;

namespace warplint {

/// The right side of \p E, if it is `Left Operator ...`.
static const Expr *rightOf(const Expr *E, const VarDecl *Left,
                           BinaryOperatorKind Operator) {
  const auto *Binary = dyn_cast_or_null<BinaryOperator>(E);
  return Binary && Binary->getOpcode() == Operator &&
                 variableIn(*Binary->getLHS()) == Left
             ? Binary->getRHS()->IgnoreParenImpCasts()
             : nullptr;
}

std::optional<GridStrideMacro> gridStrideMacroOf(const ForStmt &For,
                                                 const ParentMap &Parents) {
  const VarDecl *Counter = loneVariableIn(For.getInit()), *Moved = Counter;
  if (!Counter || !Counter->getInit() || For.getForLoc().isFileID())
    return std::nullopt;
  const Stmt *First = &For;
  const Expr *Step = For.getInc();
  if (const auto *Both = dyn_cast_or_null<BinaryOperator>(Step);
      Both && Both->isCommaOp()) {
    First = statementBefore(For, Parents);
    Moved = loneVariableIn(First);
    Step = Both->getLHS();
    const Expr *Copied = rightOf(Both->getRHS(), Counter, BO_Assign);
    // The two variables must stay one.
    if (!Moved || !Moved->getInit() || !Copied ||
        variableIn(*Copied) != Moved ||
        variableIn(*Counter->getInit()) != Moved ||
        usesOf(*Moved, *Parents.getParent(&For)).size() != 4)
      return std::nullopt;
  }
  const GridStrideMacro Found{{First->getBeginLoc(), For.getRParenLoc()},
                              Counter,
                              rightOf(For.getCond(), Moved, BO_LT),
                              Moved->getInit(),
                              rightOf(Step, Moved, BO_AddAssign)};
  return Found.Bound && Found.Count && isThreadNumber(*Found.Number) &&
                 isThreadCount(*Found.Count)
             ? std::optional(Found)
             : std::nullopt;
}

} // namespace warplint
