#include "checks/local-array/Static.h"
#include "ast/SourceQueries.h"
#include "checks/common/Editor.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace warplint {

/// Whether \p Init is made of literals alone. Clang folds more than nvcc does,
/// and a name may be a constant in this instantiation only.
static bool isLiteral(const Expr &Init) {
  bool Literal = true;
  forEachNode(Init, [&](const Stmt &S) {
    const auto *Name = dyn_cast<DeclRefExpr>(&S);
    Literal &= Name ? isa<EnumConstantDecl>(Name->getDecl())
                    : isa<InitListExpr, ImplicitValueInitExpr, StringLiteral,
                          IntegerLiteral, FloatingLiteral, CharacterLiteral,
                          CXXBoolLiteralExpr, ParenExpr, UnaryOperator,
                          BinaryOperator, CastExpr, ConstantExpr>(S);
  });
  return Literal;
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

static bool readsElement(const Expr *Use, const ParentMap &Parents) {
  while (Use && Use->getType()->isArrayType())
    Use = dyn_cast_or_null<ArraySubscriptExpr>(
        Parents.getParentIgnoreParenImpCasts(const_cast<Expr *>(Use)));
  const auto *Cast = Use ? dyn_cast_or_null<ImplicitCastExpr>(
                               Parents.getParentIgnoreParens(Use))
                         : nullptr;
  return Cast && Cast->getCastKind() == CK_LValueToRValue;
}

/// The statement that declares \p Table as it is written, and nothing else.
static const DeclStmt *soleDeclaration(const VarDecl &Table,
                                       const FunctionDecl &Written) {
  const DeclStmt *Found = nullptr;
  forEachNode(*Written.getBody(), [&](const Stmt &S) {
    if (const auto *Declaration = dyn_cast<DeclStmt>(&S);
        Declaration && Declaration->isSingleDecl() &&
        Declaration->getSingleDecl()->getLocation() == Table.getLocation())
      Found = Declaration;
  });
  return Found;
}

MaybeFix makeStatic(const VarDecl &Table, WrittenCode &Code) {
  const auto *Function = dyn_cast<FunctionDecl>(Table.getDeclContext());
  // A constant expression may call these, and may declare nothing static.
  if (!Function || Function->isConstexpr() || isLambdaCallOperator(Function))
    return std::nullopt;
  const FunctionDecl *Pattern = Function->getTemplateInstantiationPattern();
  const FunctionDecl &Written = Pattern ? *Pattern : *Function;
  const DeclStmt *Declaration =
      Written.getBody() ? soleDeclaration(Table, Written) : nullptr;
  const auto Uses = Code.everyUse(Table, *Function);
  if (!Declaration || !Uses)
    return std::nullopt;

  const auto &Own = *cast<VarDecl>(Declaration->getSingleDecl());
  const QualType Element = Code.Context.getBaseElementType(Own.getType());
  if (Own.getType()->isInstantiationDependentType() || Own.hasAttrs() ||
      Own.getStorageClass() != SC_None || !Element->isArithmeticType() ||
      Element.isVolatileQualified() || !Own.getInit() ||
      Own.getInit()->isInstantiationDependent() || !isLiteral(*Own.getInit()) ||
      !standsInBlock(*Declaration, Code.parents(Written)) ||
      !Code.startsStatement(Declaration->getBeginLoc()) ||
      Code.hasDirective(*Declaration) ||
      Code.meaningVaries(Declaration->getSourceRange()) ||
      Code.meaningVaries({Written.getBeginLoc(), Written.getLocation()}))
    return std::nullopt;
  // A capture of a static variable does not compile. With another template
  // argument, a subscript could be bound to a reference.
  const bool Const = Element.isConstQualified();
  if ((!Const && Pattern) || llvm::any_of(*Uses, [&](const DeclRefExpr *Use) {
        return Use->refersToEnclosingVariableOrCapture() ||
               !readsElement(Use, Code.parents(*Function));
      }))
    return std::nullopt;

  Editor Edits(Code);
  Edits.insertBefore(Declaration->getSourceRange(),
                     Const ? "static " : "static const ");
  return Edits.finish("declare '" + Table.getNameAsString() + "' static");
}

} // namespace warplint
