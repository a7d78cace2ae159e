#include "ast/SourceQueries.h"
#include "ast/TypeLayout.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace warplint {

bool isSharedVariable(const VarDecl &Variable) {
  return Variable.hasAttrs() &&
         (Variable.hasAttr<CUDASharedAttr>() ||
          llvm::any_of(Variable.specific_attrs<AnnotateAttr>(),
                       [](const AnnotateAttr *A) {
                         return A->getAnnotation() == "warplint::shared";
                       }));
}

bool isConstantVariable(const VarDecl &Variable) {
  const auto *Constant = Variable.getAttr<CUDAConstantAttr>();
  return Constant && !Constant->isImplicit();
}

bool isHostClock(const FunctionDecl &Function) {
  if (!Function.getIdentifier())
    return false;
  if (isa<CXXMethodDecl>(Function))
    return Function.getName() == "now" &&
           StringRef(Function.getQualifiedNameAsString()).contains("chrono::");
  return Function.isExternC() &&
         llvm::is_contained({"clock", "clock_gettime", "gettimeofday",
                             "timespec_get", "omp_get_wtime", "MPI_Wtime"},
                            Function.getName());
}

bool isInLibrary(const Decl &D) {
  return D.getASTContext().getSourceManager().isInSystemHeader(D.getLocation());
}

bool isStandard(const Decl &D) {
  for (const DeclContext *Scope = D.getDeclContext(); Scope;
       Scope = Scope->getParent())
    if (Scope->isStdNamespace())
      return true;
  return false;
}

bool isLibraryRecord(QualType T) {
  // A template's arguments are the user's choice, and so is a vector type. What
  // one instruction can move, such as a `__half`, is a number like any other.
  constexpr int64_t NumberBytes = 16;
  const RecordDecl *Record = T->getAsRecordDecl();
  return Record && !isa<ClassTemplateSpecializationDecl>(Record) &&
         isInLibrary(*Record) &&
         TypeLayout(Record->getASTContext()).sizeOf(T) > NumberBytes &&
         (Record->field_empty() || Record->field_begin()->getName() != "x");
}

static std::optional<int64_t> toInteger(const APValue *V) {
  if (!V || !V->isInt() || V->getInt().getBitWidth() > 64)
    return std::nullopt;
  return V->getInt().extend(64).getZExtValue();
}

std::optional<int64_t> integerConstant(const Expr &E,
                                       const ASTContext &Context) {
  Expr::EvalResult Result;
  if (E.isValueDependent() || E.getType().isNull() ||
      !E.EvaluateAsInt(Result, Context))
    return std::nullopt;
  return toInteger(&Result.Val);
}

std::optional<int64_t> constantValue(const VarDecl &Variable) {
  const QualType T = Variable.getType();
  if (!T.isConstQualified() || !T->isIntegralOrEnumerationType() ||
      Variable.isInvalidDecl() ||
      !Variable.isUsableInConstantExpressions(Variable.getASTContext()))
    return std::nullopt;
  const VarDecl *Definition = nullptr;
  const Expr *Init = Variable.getAnyInitializer(Definition);
  if (!Init || Init->isValueDependent())
    return std::nullopt;
  return toInteger(Definition->evaluateValue());
}

std::optional<int64_t> namedConstant(const Expr &LValue) {
  if (!LValue.getType().isConstQualified())
    return std::nullopt;
  const Expr *E = LValue.IgnoreParens();
  for (bool Whole = true;; Whole = false) {
    const ValueDecl *Named = nullptr;
    if (const auto *Reference = dyn_cast<DeclRefExpr>(E)) {
      Named = Reference->getDecl();
    } else if (const auto *Member = dyn_cast<MemberExpr>(E)) {
      Named = Member->getMemberDecl();
      E = Member->getBase()->IgnoreParenImpCasts();
    } else if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E)) {
      E = Subscript->getBase()->IgnoreParenImpCasts();
      continue;
    }
    if (isa_and_nonnull<FieldDecl>(Named))
      continue;
    const auto *Variable = dyn_cast_or_null<VarDecl>(Named);
    if (!Variable)
      return std::nullopt;
    if (Whole)
      return constantValue(*Variable);
    return Variable->isConstexpr()
               ? integerConstant(LValue, Variable->getASTContext())
               : std::nullopt;
  }
}

const FunctionDecl *namedFunction(const Expr &LValue,
                                  const ASTContext &Context) {
  Expr::EvalResult Result;
  if (!LValue.getType()->isFunctionPointerType() ||
      !LValue.getType().isConstQualified() || LValue.isValueDependent() ||
      !LValue.EvaluateAsRValue(Result, Context) || !Result.Val.isLValue())
    return nullptr;
  return dyn_cast_or_null<FunctionDecl>(
      Result.Val.getLValueBase().dyn_cast<const ValueDecl *>());
}

const Expr *transparentOperand(const Expr &E) {
  switch (E.getStmtClass()) {
  case Stmt::ParenExprClass:
    return cast<ParenExpr>(E).getSubExpr();
  case Stmt::ExprWithCleanupsClass:
    return cast<ExprWithCleanups>(E).getSubExpr();
  case Stmt::CXXBindTemporaryExprClass:
    return cast<CXXBindTemporaryExpr>(E).getSubExpr();
  case Stmt::SubstNonTypeTemplateParmExprClass:
    return cast<SubstNonTypeTemplateParmExpr>(E).getReplacement();
  case Stmt::CXXDefaultArgExprClass:
    return cast<CXXDefaultArgExpr>(E).getExpr();
  case Stmt::CXXDefaultInitExprClass:
    return cast<CXXDefaultInitExpr>(E).getExpr();
  case Stmt::CXXRewrittenBinaryOperatorClass:
    return cast<CXXRewrittenBinaryOperator>(E).getSemanticForm();
  case Stmt::CompoundLiteralExprClass:
    return E.isPRValue() ? cast<CompoundLiteralExpr>(E).getInitializer()
                         : nullptr;
  default:
    return nullptr;
  }
}

void forEachNode(const Stmt &Root,
                 llvm::function_ref<void(const Stmt &)> Visit) {
  SmallVector<const Stmt *> Stack{&Root};
  while (!Stack.empty()) {
    const Stmt *S = Stack.pop_back_val();
    Visit(*S);
    const size_t First = Stack.size();
    llvm::copy_if(S->children(), std::back_inserter(Stack),
                  [](const Stmt *Child) { return Child; });
    std::reverse(Stack.begin() + First, Stack.end());
  }
}

SmallVector<const DeclRefExpr *> usesOf(const Decl &Variable, const Stmt &In) {
  SmallVector<const DeclRefExpr *> Uses;
  forEachNode(In, [&](const Stmt &S) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(&S);
        Name && Name->getDecl() == &Variable)
      Uses.push_back(Name);
  });
  return Uses;
}

bool isStatement(const Stmt &S, const ParentMap &Parents) {
  const Stmt *Owner = Parents.getParent(&S);
  return isa_and_nonnull<CompoundStmt>(Owner)
             ? !isa_and_nonnull<StmtExpr>(Parents.getParent(Owner))
             : headOf(S, Parents).isValid();
}

// Clang takes a launch in a lambda for one from the device, whose call has two
// more arguments in front.
ArrayRef<const Expr *> chevronArguments(const CUDAKernelCallExpr &Launch) {
  const CallExpr *Config = Launch.getConfig();
  return Config && Config->getDirectCallee()
             ? ArrayRef(Config->getArgs(), Config->getNumArgs()).take_back(4)
             : ArrayRef<const Expr *>();
}

bool isCompiledForHost(const FunctionDecl &Function) {
  // Clang makes every lambda a host function; nvcc goes by where it stands.
  if (const auto *Outer =
          dyn_cast_or_null<FunctionDecl>(Function.getParentFunctionOrMethod());
      Outer && !isCompiledForHost(*Outer))
    return false;
  return Function.hasAttr<CUDAHostAttr>() || Function.isConstexprSpecified() ||
         (!Function.hasAttr<CUDADeviceAttr>() &&
          !Function.hasAttr<CUDAGlobalAttr>());
}

llvm::FoldingSetNodeID shapeOf(const Stmt &S, const ASTContext &Context) {
  llvm::FoldingSetNodeID Shape;
  S.Profile(Shape, Context, /*Canonical=*/true);
  return Shape;
}

const VarDecl *variableIn(const Stmt &S) {
  const auto *E = dyn_cast<Expr>(&S);
  const auto *Name =
      E ? dyn_cast<DeclRefExpr>(E->IgnoreParenImpCasts()) : nullptr;
  return Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
}

std::pair<const Expr *, const Expr *> baseAndIndex(const Expr &Pointer) {
  const Expr *E = Pointer.IgnoreParenImpCasts();
  if (const auto *Sum = dyn_cast<BinaryOperator>(E);
      Sum && Sum->getOpcode() == BO_Add)
    return {Sum->getLHS()->IgnoreParenImpCasts(), Sum->getRHS()};
  if (const auto *Address = dyn_cast<UnaryOperator>(E);
      Address && Address->getOpcode() == UO_AddrOf)
    if (const auto *Element =
            dyn_cast<ArraySubscriptExpr>(Address->getSubExpr()))
      return {Element->getBase()->IgnoreParenImpCasts(), Element->getIdx()};
  return {};
}

const ParmVarDecl *parameterNamed(StringRef Name,
                                  const FunctionDecl &Function) {
  const auto *It = llvm::find_if(Function.parameters(), [&](auto *P) {
    return !Name.empty() && P->getName() == Name;
  });
  return It == Function.param_end() ? nullptr : *It;
}

bool isLoop(const Stmt &S) {
  return isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(S);
}

const Stmt *withoutBraces(const Stmt *S) {
  const auto *Block = dyn_cast<CompoundStmt>(S);
  return Block && Block->size() == 1 ? Block->body_front() : S;
}

const DeclStmt *declarationOf(const VarDecl &Variable, const Stmt &In) {
  const DeclStmt *Found = nullptr;
  forEachNode(In, [&](const Stmt &S) {
    if (const auto *Line = dyn_cast<DeclStmt>(&S))
      for (const Decl *D : Line->decls())
        if (D->getLocation() == Variable.getLocation())
          Found = Line;
  });
  return Found;
}

const VarDecl *loneVariableIn(const Stmt *S) {
  const auto *Line = dyn_cast_or_null<DeclStmt>(S);
  return Line && Line->isSingleDecl() ? dyn_cast<VarDecl>(Line->getSingleDecl())
                                      : nullptr;
}

const Stmt *outermostExpr(const Stmt *S, const ParentMap &Parents) {
  while (isa_and_nonnull<Expr>(Parents.getParent(S)))
    S = Parents.getParent(S);
  return S;
}

bool isWithin(SourceLocation At, const Stmt &S, const ASTContext &Context) {
  const SourceManager &Sources = Context.getSourceManager();
  const CharSourceRange Text = Sources.getExpansionRange(S.getSourceRange());
  return Sources.isPointWithin(Sources.getExpansionLoc(At), Text.getBegin(),
                               Text.getEnd());
}

bool standsInBlock(const Stmt &S, const ParentMap &Parents) {
  const Stmt *Parent = Parents.getParent(&S);
  return isa_and_nonnull<CompoundStmt>(isa_and_nonnull<AttributedStmt>(Parent)
                                           ? Parents.getParent(Parent)
                                           : Parent);
}

const Stmt *statementBefore(const Stmt &S, const ParentMap &Parents) {
  const auto *Block = dyn_cast_or_null<CompoundStmt>(Parents.getParent(&S));
  return Block && Block->body_front() != &S ? llvm::find(Block->body(), &S)[-1]
                                            : nullptr;
}

SourceRange headOf(const Stmt &S, const ParentMap &Parents) {
  const Stmt *Owner = Parents.getParent(&S);
  if (isa_and_nonnull<AttributedStmt>(Owner))
    return headOf(*Owner, Parents);
  if (const auto *If = dyn_cast_or_null<IfStmt>(Owner))
    return If->getThen() == &S ? SourceRange(If->getIfLoc(), If->getRParenLoc())
           : If->getElse() == &S ? If->getElseLoc()
                                 : SourceRange();
  if (const auto *For = dyn_cast_or_null<ForStmt>(Owner);
      For && For->getBody() == &S)
    return {For->getForLoc(), For->getRParenLoc()};
  if (const auto *While = dyn_cast_or_null<WhileStmt>(Owner);
      While && While->getBody() == &S)
    return {While->getWhileLoc(), While->getRParenLoc()};
  return {};
}

std::string sourceText(const Stmt &S, const ASTContext &Context) {
  constexpr size_t MaxLength = 48;
  const StringRef Text =
      Lexer::getSourceText(CharSourceRange::getTokenRange(S.getSourceRange()),
                           Context.getSourceManager(), Context.getLangOpts());
  const bool Plain = Text.size() <= MaxLength &&
                     llvm::all_of(Text, llvm::isPrint) && !Text.contains("/*");
  return Plain ? Text.str() : "";
}

bool isPlain(const Expr &E) {
  SmallVector<const Stmt *> Pending{&E};
  while (!Pending.empty()) {
    const auto *Node = dyn_cast_or_null<Expr>(Pending.pop_back_val());
    if (isa_and_nonnull<PseudoObjectExpr>(Node))
      continue;
    const auto *Binary = dyn_cast_or_null<BinaryOperator>(Node);
    const auto *Unary = dyn_cast_or_null<UnaryOperator>(Node);
    if (!Node ||
        isa<CallExpr, CXXConstructExpr, StmtExpr, RecoveryExpr>(Node) ||
        Node->getType().isVolatileQualified() ||
        (Binary && Binary->isAssignmentOp()) ||
        (Unary && Unary->isIncrementDecrementOp()))
      return false;
    llvm::append_range(Pending, Node->children());
  }
  return true;
}

} // namespace warplint
