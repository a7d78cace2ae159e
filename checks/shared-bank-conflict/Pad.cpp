#include "checks/shared-bank-conflict/Pad.h"
#include "ast/SourceQueries.h"
#include "checks/common/Editor.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/ParentMap.h"
#include "clang/AST/TypeLoc.h"

using namespace clang;

namespace warplint {

/// The subscripts of \p Use, outermost first, if it only reads or writes one
/// element; otherwise none.
static SmallVector<const Expr *> subscriptsOf(const Expr *Use,
                                              const ParentMap &Parents) {
  SmallVector<const Expr *> Indices;
  while (Use->getType()->isArrayType()) {
    const auto *Subscript = dyn_cast_or_null<ArraySubscriptExpr>(
        Parents.getParentIgnoreParenImpCasts(const_cast<Expr *>(Use)));
    if (!Subscript)
      return {};
    Indices.push_back(Subscript->getIdx());
    Use = Subscript;
  }
  const Stmt *User = Parents.getParentIgnoreParens(Use);
  while (isa_and_nonnull<MemberExpr>(User))
    User = Parents.getParentIgnoreParens(User);
  const auto *Unary = dyn_cast_or_null<UnaryOperator>(User);
  const bool Plain =
      isa_and_nonnull<ImplicitCastExpr, BinaryOperator, CXXOperatorCallExpr>(
          User) ||
      (Unary && Unary->isIncrementDecrementOp());
  return Plain ? Indices : SmallVector<const Expr *>();
}

MaybeFix padRows(const Object &Tile, int64_t Elements,
                 const KernelModel &Model) {
  const VarDecl &Variable = *Tile.Variable;
  const ASTContext &Context = Variable.getASTContext();
  auto Row = Variable.getTypeSourceInfo()
                 ->getTypeLoc()
                 .getAsAdjusted<ConstantArrayTypeLoc>();
  if (Tile.Lost || !Tile.Scope || !Row ||
      !Row.getElementLoc().getAs<ConstantArrayTypeLoc>())
    return std::nullopt;
  while (const auto Inner = Row.getElementLoc().getAs<ConstantArrayTypeLoc>())
    Row = Inner;
  int64_t Bytes = Tile.Whole.Bytes / Row.getTypePtr()->getSExtSize() * Elements;
  for (const Object &O : Model.Objects)
    Bytes += O.In == Space::Shared ? O.Whole.Bytes : 0;
  if (Bytes > MaxStaticSharedBytes ||
      Row.getTypePtr()->getElementType()->isArrayType())
    return std::nullopt;

  Stmt *Body = Tile.Scope->Function->getBody();
  const ParentMap Parents(Body);
  bool MayRunOn = false;
  for (const DeclRefExpr *Use : usesOf(Variable, *Body)) {
    const SmallVector<const Expr *> Indices = subscriptsOf(Use, Parents);
    if (Indices.empty())
      return std::nullopt;
    // `tile[0][i]` is a way to walk the whole tile.
    MayRunOn |= integerConstant(*Indices.end()[-2], Context) == 0 &&
                !integerConstant(*Indices.back(), Context);
  }

  Editor Edits(Context);
  const StringRef Size = Edits.text(Row.getBracketsRange()).trim("[] ");
  const bool Simple =
      llvm::all_of(Size,
                   [](char C) {
                     return llvm::isAlnum(C) || StringRef("_ *+").contains(C);
                   }) &&
      !(Row.getSizeExpr() &&
        isa<BinaryOperator>(Row.getSizeExpr()->IgnoreImplicit()) &&
        Row.getSizeExpr()->getExprLoc().isMacroID());
  Edits.replace(Row.getBracketsRange(),
                (Simple ? "[" + Size.str() : "[(" + Size.str() + ")") + " + " +
                    Twine(Elements) + "]");
  return Edits.finish("pad the rows of '" + Variable.getNameAsString() + "'",
                      MayRunOn ? "no subscript runs past the end of its row"
                               : "");
}

} // namespace warplint
