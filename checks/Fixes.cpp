#include "checks/Fixes.h"
#include "analysis/SourceQueries.h"
#include "checks/Editor.h"
#include "clang/AST/ParentMap.h"
#include "clang/AST/TypeLoc.h"
#include "clang/Analysis/Analyses/ExprMutationAnalyzer.h"
#include "llvm/ADT/MapVector.h"
#include <cmath>

using namespace clang;

namespace warplint {

static SmallVector<const DeclRefExpr *> usesOf(const Decl &Variable,
                                               const Stmt &In) {
  SmallVector<const DeclRefExpr *> Uses;
  forEachNode(In, [&](const Stmt &S) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(&S);
        Name && Name->getDecl() == &Variable)
      Uses.push_back(Name);
  });
  return Uses;
}

/// Whether a statement can be put beside \p S.
static bool standsInBlock(const Stmt &S, const FunctionDecl &Function) {
  const ParentMap Parents(Function.getBody());
  const Stmt *Parent = Parents.getParent(&S);
  return isa_and_nonnull<CompoundStmt>(isa_and_nonnull<AttributedStmt>(Parent)
                                           ? Parents.getParent(Parent)
                                           : Parent);
}

MaybeFix unrollLoops(ArrayRef<const Loop *> Loops) {
  Editor Edits(Loops.front()->At.In->Function->getASTContext());
  for (const Loop *L : Loops) {
    if (!L->ExactTrips || isa<LabelStmt>(L->At.Node))
      return std::nullopt;
    if (L->Pragma)
      Edits.dropUnrollCount(*L->At.Node);
    else
      Edits.addLineBefore(*L->At.Node, "#pragma unroll");
  }
  return Edits.finish("unroll the loop fully");
}

/// Whether \p Use would still compile if its variable were const.
static bool onlyReads(const Expr &Use, const ParentMap &Parents) {
  if (Use.isGLValue() && Use.getType().isConstQualified())
    return true;
  const auto *User = dyn_cast_or_null<Expr>(Parents.getParent(&Use));
  const auto *Cast = dyn_cast_or_null<ImplicitCastExpr>(User);
  const auto *Member = dyn_cast_or_null<MemberExpr>(User);
  if (Cast &&
      (Cast->getCastKind() == CK_LValueToRValue ||
       (Cast->getCastKind() == CK_NoOp && Cast->getType()->isPointerType() &&
        Cast->getType()->getPointeeType().isConstQualified())))
    return true;
  if (const auto *Address = dyn_cast_or_null<UnaryOperator>(User))
    return Address->getOpcode() == UO_AddrOf && onlyReads(*User, Parents);
  return (Cast || isa_and_nonnull<ParenExpr, ArraySubscriptExpr>(User) ||
          (Member && isa<FieldDecl>(Member->getMemberDecl()))) &&
         onlyReads(*User, Parents);
}

MaybeFix markGridConstant(const ParmVarDecl &Parameter) {
  const auto &Kernel = *cast<FunctionDecl>(Parameter.getDeclContext());
  const ASTContext &Context = Kernel.getASTContext();
  const FunctionDecl *Pattern = Kernel.getTemplateInstantiationPattern();
  const FunctionDecl &Written = Pattern ? *Pattern : Kernel;
  const ParentMap Parents(Kernel.getBody());
  if (!llvm::all_of(
          usesOf(Parameter, *Kernel.getBody()),
          [&](const Expr *Use) { return onlyReads(*Use, Parents); }) ||
      Written.getNumParams() != Kernel.getNumParams())
    return std::nullopt;
  Editor Edits(Context);
  for (const FunctionDecl *Declaration : Written.redecls()) {
    const ParmVarDecl &Own =
        *Declaration->getParamDecl(Parameter.getFunctionScopeIndex());
    if (Own.isParameterPack())
      return std::nullopt;
    Edits.insertBefore(Own.getSourceRange(), Own.getType().isConstQualified()
                                                 ? "__grid_constant__ "
                                                 : "__grid_constant__ const ");
  }
  return Edits.finish("declare '" + Parameter.getNameAsString() +
                      "' as '__grid_constant__ const'");
}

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
  /// More static shared memory than this does not compile.
  constexpr int64_t MaxSharedBytes = 48 * 1024;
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
  if (Bytes > MaxSharedBytes ||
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

MaybeFix keepResult(const Object &Holder) {
  const VarDecl &Variable = *Holder.Variable;
  ASTContext &Context = Variable.getASTContext();
  if (Holder.In != Space::Local || isa<ParmVarDecl>(Variable) ||
      !Variable.getType().isTriviallyCopyableType(Context) ||
      Variable.getType().isVolatileQualified())
    return std::nullopt;
  // The last statement of the variable's own block that names it.
  const Stmt *Last = nullptr;
  forEachNode(*Holder.Scope->Function->getBody(), [&](const Stmt &Block) {
    bool Declared = false;
    if (isa<CompoundStmt>(Block))
      for (const Stmt *S : Block.children()) {
        const auto *Declarations = dyn_cast<DeclStmt>(S);
        const bool Declares =
            Declarations &&
            llvm::is_contained(Declarations->decls(), &Variable);
        Declared |= Declares;
        if (Declares || (Declared && !usesOf(Variable, *S).empty()))
          Last = S;
      }
  });
  if (!Last || isa<ReturnStmt>(Last))
    return std::nullopt;
  if (const auto *Attributed = dyn_cast<AttributedStmt>(Last))
    Last = Attributed->getSubStmt();

  Editor Edits(Context);
  const std::string Call = "warplint::keep(" + Variable.getNameAsString() + ")";
  Edits.addLineAfter(*Last, Call + ";");
  Edits.include("warplint/keep.cuh", Variable.getLocation());
  return Edits.finish("call '" + Call + "'",
                      "the work is there to be timed, and that warplint's "
                      "headers are on the include path");
}

MaybeFix suffixLiterals(ArrayRef<const FloatingLiteral *> Literals,
                        const ASTContext &Context) {
  Editor Edits(Context);
  for (const FloatingLiteral *Literal : Literals) {
    const double Value = Literal->getValueAsApproximateDouble();
    if (Literal->getLocation().isMacroID() ||
        (Value != 0 && !std::isnormal(static_cast<float>(Value))))
      return std::nullopt;
    Edits.insertAfter(Literal->getSourceRange(), "f");
  }
  return Edits.finish("add the suffix 'f'", "the precision of float is enough");
}

/// Whether \p Place can be written before \p Loop and mean the same.
static bool isMovable(const Stmt &Place, const Stmt &Loop,
                      ASTContext &Context) {
  bool Movable = isa<ArraySubscriptExpr, MemberExpr, UnaryOperator>(Place) &&
                 cast<Expr>(Place).getType()->isScalarType();
  forEachNode(Place, [&](const Stmt &S) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(&S))
      Movable &=
          !Context.getSourceManager().isPointWithin(
              Name->getDecl()->getLocation(), Loop.getBeginLoc(),
              Loop.getEndLoc()) &&
          !ExprMutationAnalyzer(Loop, Context).isMutated(Name->getDecl());
  });
  return Movable;
}

MaybeFix hoistLoads(ArrayRef<const Access *> Loads, const Loop &L) {
  const FunctionDecl &Function = *L.At.In->Function;
  ASTContext &Context = Function.getASTContext();
  if (!standsInBlock(*L.At.Node, Function))
    return std::nullopt;

  Editor Edits(Context);
  const ParentMap Parents(Function.getBody());
  const StringRef File = Context.getSourceManager().getBufferData(
      Context.getSourceManager()
          .getDecomposedExpansionLoc(L.At.Node->getBeginLoc())
          .first);
  llvm::StringMap<std::string> Names;
  std::string Declarations;
  unsigned Number = 1;
  for (const Access *Load : Loads) {
    const StringRef Text = Edits.text(Load->At.Node->getSourceRange());
    if (Load->At.In != L.At.In ||
        !isa_and_nonnull<ImplicitCastExpr>(
            Parents.getParentIgnoreParens(Load->At.Node)) ||
        !isMovable(*Load->At.Node, *L.At.Node, Context))
      return std::nullopt;
    std::string &Name = Names[Text];
    if (Name.empty()) {
      const auto *Member = dyn_cast<MemberExpr>(Load->At.Node);
      std::string Stem = Member ? Member->getMemberDecl()->getNameAsString()
                                : Load->Target->Name;
      std::replace_if(Stem.begin(), Stem.end(), std::not_fn(llvm::isAlnum),
                      '_');
      // The line keeps the names of two loops' fixes apart.
      Stem += "_" +
              std::to_string(Context.getSourceManager().getExpansionLineNumber(
                  Load->At.Node->getBeginLoc()));
      for (Name = Stem;
           File.contains(Name) || StringRef(Declarations).contains(Name + " ");)
        Name = Stem + "_" + std::to_string(++Number);
      Declarations += (Declarations.empty() ? "const auto " : " const auto ") +
                      Name + " = " + Text.str() + ";";
    }
    Edits.replace(Load->At.Node->getSourceRange(), Name);
  }
  Edits.addLineBefore(*L.At.Node, Declarations);
  return Edits.finish("load it once, before the loop",
                      "the loop does not change it, and that it can be read "
                      "even where the loop would not");
}

MaybeFix waitBefore(const Stmt &Statement, const FunctionDecl &Function) {
  if (!standsInBlock(Statement, Function))
    return std::nullopt;
  Editor Edits(Function.getASTContext());
  Edits.addLineBefore(Statement, "cudaDeviceSynchronize();");
  return Edits.finish("wait for the device here",
                      "the time is meant to include the kernel");
}

} // namespace warplint
