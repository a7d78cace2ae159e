#include "analysis/SourceQueries.h"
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

bool isLibraryRecord(QualType T) {
  // A template's arguments are the user's choice, and so is a vector type.
  const RecordDecl *Record = T->getAsRecordDecl();
  return Record && !isa<ClassTemplateSpecializationDecl>(Record) &&
         Record->getASTContext().getSourceManager().isInSystemHeader(
             Record->getLocation()) &&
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

Op operatorFor(BinaryOperatorKind Kind) {
  switch (Kind) {
  case BO_Add:
    return Op::Add;
  case BO_Sub:
    return Op::Sub;
  case BO_Mul:
    return Op::Mul;
  case BO_Div:
    return Op::Div;
  case BO_Rem:
    return Op::Rem;
  case BO_Shl:
    return Op::Shl;
  case BO_Shr:
    return Op::Shr;
  case BO_And:
    return Op::And;
  case BO_Or:
    return Op::Or;
  case BO_Xor:
    return Op::Xor;
  case BO_EQ:
  case BO_NE:
    return Op::Equal;
  default:
    return Op::Less;
  }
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

std::string sourceText(const Stmt &S, const ASTContext &Context) {
  constexpr size_t MaxLength = 48;
  const StringRef Text =
      Lexer::getSourceText(CharSourceRange::getTokenRange(S.getSourceRange()),
                           Context.getSourceManager(), Context.getLangOpts());
  const bool Plain = Text.size() <= MaxLength &&
                     llvm::all_of(Text, llvm::isPrint) && !Text.contains("/*");
  return Plain ? Text.str() : "";
}

/// The locations that lead to \p P, deepest first.
static SmallVector<SourceLocation> userLocations(const Point &P) {
  const SourceManager &Sources =
      P.In->Function->getASTContext().getSourceManager();
  SmallVector<SourceLocation> User, Library;
  const Stmt *Node = P.Node;
  for (const Frame *F = P.In; F; Node = F->Call, F = F->Caller) {
    // The body of a defaulted member is placed at its class.
    const SourceLocation Begin = Node->getBeginLoc();
    if (Begin.isInvalid() || F->Function->isDefaulted())
      continue;
    const SourceLocation Location = Sources.getFileLoc(Begin);
    (Sources.isInSystemHeader(Location) ? Library : User).push_back(Location);
  }
  if (User.empty() && Library.empty())
    return {Sources.getFileLoc(P.In->Function->getLocation())};
  return User.empty() ? Library : User;
}

SourceLocation innermostLocation(const Point &P) {
  return userLocations(P).front();
}

SourceLocation outermostLocation(const Point &P) {
  return userLocations(P).back();
}

} // namespace warplint
