#include "checks/global-accumulator/Register.h"
#include "ast/SourceQueries.h"
#include "checks/common/Editor.h"
#include "checks/common/LoopVariables.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/ParentMap.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace warplint {

static bool areAlike(const Stmt &A, const Stmt &B, const ASTContext &Context) {
  if (A.getStmtClass() != B.getStmtClass())
    return false;
  std::array<llvm::FoldingSetNodeID, 2> Shapes;
  A.Profile(Shapes[0], Context, /*Canonical=*/true);
  B.Profile(Shapes[1], Context, /*Canonical=*/true);
  return Shapes[0] == Shapes[1];
}

/// Whether a variable can stand for \p Place: its address goes nowhere.
static bool isReadOrAssigned(const Stmt &Place, const ParentMap &Parents) {
  const Stmt *Use = Parents.getParentIgnoreParens(&Place);
  if (const auto *Cast = dyn_cast_or_null<ImplicitCastExpr>(Use))
    return Cast->getCastKind() == CK_LValueToRValue;
  if (const auto *Unary = dyn_cast_or_null<UnaryOperator>(Use))
    return Unary->isIncrementDecrementOp();
  const auto *Binary = dyn_cast_or_null<BinaryOperator>(Use);
  return Binary && Binary->isAssignmentOp();
}

/// The place that the statement of \p Store assigns to.
static const Expr *placeOf(const Access &Store) {
  const auto *Node = dyn_cast<Expr>(Store.At.Node);
  if (const auto *Binary = dyn_cast_or_null<BinaryOperator>(Node))
    return Binary->getLHS()->IgnoreParens();
  return Node;
}

MaybeFix keepInRegisters(ArrayRef<const Access *> Stores, const Loop &L,
                         const KernelModel &Model, WrittenCode &Code) {
  const FunctionDecl &Function = *L.At.In->Function;
  const Stmt &Body = *L.At.Node;
  ASTContext &Context = Code.Context;
  // A thread that makes no trip while others do may have no element.
  bool Sound = canDeclareBefore(Body, Function, Code) && L.Continues &&
               Model.variation(L.Continues) < Variation::Block;
  // A return would skip the store, and a lambda would have to capture the sum.
  forEachNode(Body,
              [&](const Stmt &S) { Sound &= !isa<ReturnStmt, LambdaExpr>(S); });

  Editor Edits(Code);
  const ParentMap &Parents = Code.parents(Function);
  llvm::DenseSet<const Stmt *> Replaced;
  std::string Before, After;
  for (const Access *Store : Stores) {
    const Expr *Place = placeOf(*Store);
    if (!Sound || Store->At.In != L.At.In || !Place ||
        Place->refersToBitField() || !isMovable(*Place, Body, Context) ||
        !isPlain(*Place))
      return std::nullopt;
    if (Replaced.contains(Place))
      continue;
    const std::string Name =
        freshName(*Store, Before, Context.getSourceManager());
    const StringRef Text = Edits.text(Place->getSourceRange());
    Before += llvm::formatv("{0}auto {1} = {2};", Before.empty() ? "" : " ",
                            Name, Text);
    After +=
        llvm::formatv("{0}{1} = {2};", After.empty() ? "" : " ", Text, Name);
    forEachNode(Body, [&](const Stmt &S) {
      if (!areAlike(S, *Place, Context))
        return;
      Sound &= isReadOrAssigned(S, Parents);
      Replaced.insert(&S);
      Edits.replace(S.getSourceRange(), Name);
    });
    // The element may be spelled in another way too.
    for (const Access &Other : within(Model.Accesses, L))
      Sound &=
          Other.Address != Store->Address || Replaced.contains(placeOf(Other));
  }
  if (!Sound)
    return std::nullopt;
  Edits.addLinesBefore(Body, {Before});
  Edits.addLineAfter(Body, After);
  return Edits.finish(
      "accumulate in a local variable",
      "the loop reaches that element in no other way, and that it can be read "
      "and written even where the loop makes no trip");
}

} // namespace warplint
