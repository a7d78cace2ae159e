#include "checks/shared-bank-conflict/Pad.h"
#include "ast/SourceQueries.h"
#include "checks/common/Editor.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/ParentMap.h"
#include "clang/AST/TypeLoc.h"

using namespace clang;

namespace warplint {

/// Whether what \p Element is used for cannot reach its neighbours.
static bool isReadOrWritten(const Expr *Element, const ParentMap &Parents,
                            const SourceManager &Sources) {
  const auto *User = dyn_cast_or_null<Expr>(Parents.getParent(Element));
  const auto *Cast = dyn_cast_or_null<ImplicitCastExpr>(User);
  const auto *Binary = dyn_cast_or_null<BinaryOperator>(User);
  const auto *Unary = dyn_cast_or_null<UnaryOperator>(User);
  const auto *Call = dyn_cast_or_null<CallExpr>(User);
  const auto *Construct = dyn_cast_or_null<CXXConstructExpr>(User);
  if (!User)
    return !isa_and_nonnull<DeclStmt, ReturnStmt, AsmStmt>(
        Parents.getParent(Element));
  if (Cast && Cast->getCastKind() == CK_LValueToRValue)
    return true;
  if (Call || Construct) {
    // A reference lets a callee index on from it. A library's does not.
    const FunctionDecl *Callee =
        Call ? Call->getDirectCallee() : Construct->getConstructor();
    return Callee &&
           (Callee->isTrivial() ||
            Sources.isInSystemHeader(Callee->getLocation())) &&
           !User->getType()->isPointerType() &&
           (User->isPRValue() || isReadOrWritten(User, Parents, Sources));
  }
  if (Unary && Unary->isPostfix())
    return true;
  // These give the element, or a part of it, to their own user.
  return ((Cast && Cast->getCastKind() == CK_NoOp) ||
          isa<ParenExpr, MemberExpr, ExprWithCleanups, ConditionalOperator>(
              User) ||
          (Binary && (Binary->isAssignmentOp() || Binary->isCommaOp())) ||
          (Unary && Unary->isPrefix())) &&
         isReadOrWritten(User, Parents, Sources);
}

/// The element that \p Use is subscripted down to, if it is.
static const ArraySubscriptExpr *elementOf(const Expr *Use,
                                           const ParentMap &Parents) {
  const ArraySubscriptExpr *Subscript = nullptr;
  for (; Use && Use->getType()->isArrayType(); Use = Subscript)
    Subscript = dyn_cast_or_null<ArraySubscriptExpr>(
        Parents.getParentIgnoreParenImpCasts(const_cast<Expr *>(Use)));
  return Subscript;
}

/// Whether one of \p Elements may lie in another row than it names, as in
/// `tile[0][i]`, which is a way to walk the whole tile.
static bool mayLeaveRow(const llvm::DenseSet<const Stmt *> &Elements,
                        const KernelModel &Model) {
  const ASTContext &Context = Model.Kernel->getASTContext();
  for (const Stmt *S : Elements) {
    const auto &Element = *cast<ArraySubscriptExpr>(S);
    if (const auto *Row = dyn_cast<ArraySubscriptExpr>(
            Element.getBase()->IgnoreParenImpCasts());
        !Row || (integerConstant(*Row->getIdx(), Context) == 0 &&
                 !integerConstant(*Element.getIdx(), Context)))
      return true;
  }
  for (const Configuration &Config : configurations(Model)) {
    WarpSample Sample(Config);
    for (const RowIndex &Subscript : Model.RowIndices)
      if (Elements.contains(Subscript.At.Node) && Sample.leavesRow(Subscript))
        return true;
  }
  return false;
}

MaybeFix padRows(const Object &Tile, int64_t Elements, const KernelModel &Model,
                 WrittenCode &Code) {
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
  const FunctionDecl &Function = *Tile.Scope->Function;
  const auto Uses = Code.everyUse(Variable, Function);
  if (!Uses || Variable.hasExternalStorage() ||
      Row.getTypePtr()->getElementType()->isArrayType())
    return std::nullopt;

  const ParentMap &Parents = Code.parents(Function);
  llvm::DenseSet<const Stmt *> Used;
  for (const DeclRefExpr *Use : *Uses) {
    const ArraySubscriptExpr *Element = elementOf(Use, Parents);
    if (!Element ||
        !isReadOrWritten(Element, Parents, Context.getSourceManager()))
      return std::nullopt;
    Used.insert(Element);
  }

  Editor Edits(Code);
  const StringRef Brackets = Edits.text(Row.getBracketsRange());
  if (!Brackets.starts_with("[") || Brackets.contains('\n') ||
      !Row.getSizeExpr())
    return std::nullopt;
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
  return Edits.finish("pad the rows of '" + Variable.getNameAsString() + "'",
                      mayLeaveRow(Used, Model)
                          ? "no subscript runs past the end of its row"
                          : "");
}

} // namespace warplint
