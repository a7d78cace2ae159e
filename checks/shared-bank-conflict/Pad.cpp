#include "checks/shared-bank-conflict/Pad.h"
#include "ast/SourceQueries.h"
#include "rewrite/Editor.h"
#include "warp/WarpCost.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/TypeLoc.h"

using namespace clang;

namespace warplint {

/// As `tile[0][i]` does, which is a way to walk the whole tile.
static bool looksFlat(const ArraySubscriptExpr &Element,
                      const ASTContext &Context) {
  const auto *Row =
      dyn_cast<ArraySubscriptExpr>(Element.getLHS()->IgnoreParenImpCasts());
  return !Row || (integerConstant(*Row->getRHS(), Context) == 0 &&
                  !Element.getRHS()->isValueDependent() &&
                  !integerConstant(*Element.getRHS(), Context));
}

std::vector<const VarDecl *> tilesWalkedFlat(const KernelModel &Model) {
  std::vector<const VarDecl *> Tiles;
  for (const RowIndex &Subscript : Model.RowIndices) {
    const auto *Base = cast<Expr>(Subscript.At.Node);
    while (const auto *Outer = dyn_cast<ArraySubscriptExpr>(Base))
      Base = Outer->getBase()->IgnoreParenImpCasts();
    const auto *Name = dyn_cast<DeclRefExpr>(Base);
    const auto *Tile = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    if (!Tile || !isSharedVariable(*Tile) || llvm::is_contained(Tiles, Tile))
      continue;
    if (llvm::any_of(samplesOf(Model),
                     [&](WarpSample &S) { return S.leavesRow(Subscript); }))
      Tiles.push_back(Tile);
  }
  return Tiles;
}

SharedRepair padRows(const Object &Tile, int64_t Elements,
                     UseClassifier &Uses) {
  const VarDecl &Variable = *Tile.Variable;
  const std::string Description =
      "pad the rows of '" + Variable.getNameAsString() + "'";
  const SourceLocation At = Variable.getLocation();
  Editor Edits(Uses.Code);
  Proof &Holds = Edits.Holds;
  auto Row = Variable.getTypeSourceInfo()
                 ->getTypeLoc()
                 .getAsAdjusted<ConstantArrayTypeLoc>();
  const bool HasRows = Row && Row.getElementLoc().getAs<ConstantArrayTypeLoc>();
  while (Row && Row.getElementLoc().getAs<ConstantArrayTypeLoc>())
    Row = Row.getElementLoc().getAs<ConstantArrayTypeLoc>();
  Holds.require(Tile.Scope && Variable.isLocalVarDecl() &&
                    !Variable.hasExternalStorage(),
                At, "other functions may use it");
  if (!Holds.require(HasRows && Row.getSizeExpr() &&
                         !Row.getTypePtr()->getElementType()->isArrayType(),
                     At, "its declaration does not give the length of a row"))
    return Edits.finish(Description);

  const struct Uses &All = Uses.usesOf(Variable, *Tile.Scope->Function);
  Holds.requireNo(All.firstBut(
      [](const Use &U) { return U.Element && U.Is <= Use::Write; }));
  Holds.require(!Tile.Lost, At,
                "its address goes where warplint cannot follow");
  for (const Use &U : All.All)
    if (U.Element && looksFlat(*U.Element, Uses.Code.Context))
      Holds.assume(StaysInRows);

  const StringRef Brackets = Edits.text(Row.getBracketsRange());
  if (!Holds.require(Brackets.starts_with("[") && !Brackets.contains('\n'), At,
                     "its size is in a macro, or on several lines"))
    return Edits.finish(Description);
  const StringRef Size = Brackets.drop_front().drop_back().trim();
  const Expr *Length = Row.getSizeExpr()->IgnoreImplicit();
  const bool Simple =
      llvm::all_of(Size,
                   [](char C) {
                     return llvm::isAlnum(C) || StringRef("_ *+").contains(C);
                   }) &&
      !(isa<BinaryOperator, AbstractConditionalOperator>(Length) &&
        Length->getExprLoc().isMacroID());
  Edits.replace(Row.getBracketsRange(),
                (Simple ? "[" + Size.str() : "[(" + Size.str() + ")") + " + " +
                    Twine(Elements) + "]");
  return Edits.finish(Description);
}

} // namespace warplint
