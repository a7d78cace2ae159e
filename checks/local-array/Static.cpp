#include "checks/local-array/Static.h"
#include "ast/Instantiations.h"
#include "ast/SourceQueries.h"
#include "rewrite/Editor.h"
#include "rewrite/OtherBuilds.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace warplint {

/// nvcc leaves to run time a number that overflows, underflows or is undefined.
static bool foldsCleanly(const Expr &E, const ASTContext &Context) {
  Expr::EvalResult Own;
  if (!E.getType()->isArithmeticType() || !E.isPRValue())
    return true;
  if (!E.EvaluateAsRValue(Own, Context) || Own.HasUndefinedBehavior)
    return false;
  if (!Own.Val.isFloat() || Own.Val.getFloat().isNormal())
    return true;
  auto IsZero = [&](const Stmt *Operand) {
    bool Nonzero = true;
    return cast<Expr>(Operand)->EvaluateAsBooleanCondition(Nonzero, Context) &&
           !Nonzero;
  };
  const auto *Literal = dyn_cast<FloatingLiteral>(&E);
  return Own.Val.getFloat().isZero() &&
         (Literal ? Literal->isExact()
                  : E.children().empty() || llvm::any_of(E.children(), IsZero));
}

/// The first part of \p Init that is no literal. Clang folds more than nvcc
/// does, and a name may be a constant in this instantiation only.
static const Stmt *firstComputed(const Expr &Init, const ASTContext &Context) {
  const Stmt *Found = nullptr;
  forEachNode(Init, [&](const Stmt &S) {
    const auto *Name = dyn_cast<DeclRefExpr>(&S);
    const bool Literal =
        Name ? isa<EnumConstantDecl>(Name->getDecl())
             : isa<InitListExpr, ImplicitValueInitExpr, StringLiteral,
                   IntegerLiteral, FloatingLiteral, CharacterLiteral,
                   CXXBoolLiteralExpr, ParenExpr, UnaryOperator, BinaryOperator,
                   CastExpr, ConstantExpr>(S);
    if (!Found && !(Literal && foldsCleanly(cast<Expr>(S), Context)))
      Found = &S;
  });
  return Found;
}

bool isConstantTable(const Object &Array, const KernelModel &Model) {
  const VarDecl &Table = *Array.Variable;
  ASTContext &Context = Table.getASTContext();
  const Expr *Init = Table.getInit();
  if (!Init || !Table.getType()->isArrayType() || Init->containsErrors() ||
      isa<CXXConstructExpr>(Init) ||
      !Init->isConstantInitializer(Context, false))
    return false;
  if (Context.getBaseElementType(Table.getType()).isConstQualified())
    return true;
  llvm::DenseSet<const Stmt *> Parts;
  forEachNode(*Init, [&](const Stmt &S) { Parts.insert(&S); });
  return !Array.Lost &&
         llvm::all_of(Model.Assignments, [&](const Assignment &A) {
           return A.Target != &Array || Parts.contains(A.At.Node);
         });
}

SharedRepair makeStatic(const VarDecl &Table, UseClassifier &Uses) {
  WrittenCode &Code = Uses.Code;
  const std::string Description =
      "declare '" + Table.getNameAsString() + "' static";
  const SourceLocation At = Table.getLocation();
  Editor Edits(Code);
  Proof &Holds = Edits.Holds;
  const auto *Function = dyn_cast<FunctionDecl>(Table.getDeclContext());
  if (!Holds.require(Function && !Function->isConstexpr() &&
                         !isLambdaCallOperator(Function),
                     At, "a constant expression may call its function"))
    return Edits.finish(Description);
  const FunctionDecl &Written = writtenForm(*Function);
  const DeclStmt *Declaration =
      Written.getBody() ? declarationOf(Table, *Written.getBody()) : nullptr;
  if (!Holds.require(Declaration && Declaration->isSingleDecl() &&
                         standsInBlock(*Declaration, Code.parents(Written)) &&
                         Code.startsStatement(Declaration->getBeginLoc()),
                     At, "it is not declared in a statement of its own"))
    return Edits.finish(Description);

  const auto &Own = *cast<VarDecl>(Declaration->getSingleDecl());
  const QualType Element = Code.Context.getBaseElementType(Own.getType());
  Holds.require(!Own.getType()->isInstantiationDependentType() &&
                    Own.getInit() && !Own.getInit()->isInstantiationDependent(),
                At, "it depends on template arguments");
  Holds.require(!Own.hasAttrs() && Own.getStorageClass() == SC_None &&
                    Element->isArithmeticType() &&
                    !Element.isVolatileQualified(),
                At, "it is not a plain array of numbers");
  if (const Stmt *Computed = Holds.refusal()
                                 ? nullptr
                                 : firstComputed(*Own.getInit(), Code.Context))
    Holds.require(false, Computed->getBeginLoc(),
                  "nvcc may compute this at run time");
  Holds.require(!Code.meaningVaries(Declaration->getSourceRange()) &&
                    !Code.mayHave("constexpr", {Written.getBeginLoc(),
                                                Written.getLocation()}),
                At, "macros decide how it or its function is declared");
  Holds.requireNo(otherType(Own, At, Code));
  // A capture of a static variable does not compile.
  Holds.requireNo(Uses.usesOf(Table, *Function).firstBut([](const Use &U) {
    return (U.Is == Use::Read || U.Is == Use::Measured) &&
           !U.Name->refersToEnclosingVariableOrCapture();
  }));
  Edits.insertBefore(Declaration->getSourceRange(),
                     Element.isConstQualified() ? "static " : "static const ");
  return Edits.finish(Description);
}

} // namespace warplint
