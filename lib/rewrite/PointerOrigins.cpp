#include "rewrite/PointerOrigins.h"
#include "ast/SourceQueries.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/SaveAndRestore.h"
#include <numeric>

using namespace clang;

namespace warplint {

/// Each declaration of a function has parameters of its own.
static const Decl *keyOf(const Decl &D) {
  const auto *Parameter = dyn_cast<ParmVarDecl>(&D);
  const auto *Function =
      Parameter ? dyn_cast<FunctionDecl>(D.getDeclContext()) : nullptr;
  const unsigned Index = Parameter ? Parameter->getFunctionScopeIndex() : 0;
  return Function && Index < Function->getCanonicalDecl()->getNumParams()
             ? Function->getCanonicalDecl()->getParamDecl(Index)
             : D.getCanonicalDecl();
}

static const Decl *declarationNamedBy(const Stmt &S) {
  if (const auto *Name = dyn_cast<DeclRefExpr>(&S))
    return Name->getDecl();
  const auto *Member = dyn_cast<MemberExpr>(&S);
  return Member ? Member->getMemberDecl() : nullptr;
}

class PointerOrigins::Collector : public ConstDynamicRecursiveASTVisitor {
public:
  explicit Collector(PointerOrigins &Into) : Into(Into) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool TraverseDecl(const Decl *D) override {
    const auto *Function = dyn_cast_or_null<FunctionDecl>(D);
    const llvm::SaveAndRestore Inner(In, Function ? Function : In);
    return !D || isInLibrary(*D) ||
           ConstDynamicRecursiveASTVisitor::TraverseDecl(D);
  }

  bool VisitVarDecl(const VarDecl *D) override {
    return isa<ParmVarDecl>(D) || add(Into.Assigned, D, D->getInit());
  }
  bool VisitReturnStmt(const ReturnStmt *S) override {
    return add(Into.Assigned, In, S->getRetValue());
  }
  bool VisitCXXConstructorDecl(const CXXConstructorDecl *D) override {
    for (const CXXCtorInitializer *Init : D->inits())
      add(Into.Assigned, Init->getMember(), Init->getInit());
    return true;
  }
  bool VisitLambdaExpr(const LambdaExpr *E) override {
    forEachNode(*E->getBody(), [&](const Stmt &S) {
      if (const auto *Return = dyn_cast<ReturnStmt>(&S))
        add(Into.Assigned, E->getCallOperator(), Return->getRetValue());
    });
    return true;
  }
  bool VisitBinaryOperator(const BinaryOperator *E) override {
    return !E->isAssignmentOp() ||
           add(Into.Assigned, holderOf(E->getLHS()),
               E->isCompoundAssignmentOp() ? E : E->getRHS());
  }
  bool VisitUnaryOperator(const UnaryOperator *E) override {
    return !E->isIncrementDecrementOp() ||
           add(Into.Assigned, holderOf(E->getSubExpr()), E);
  }
  bool VisitCallExpr(const CallExpr *E) override {
    const bool HasObject = isa<CXXOperatorCallExpr>(E) &&
                           isa_and_nonnull<CXXMethodDecl>(E->getCalleeDecl());
    return pass(E->getDirectCallee(),
                ArrayRef(E->getArgs(), E->getNumArgs()).drop_front(HasObject));
  }
  bool VisitCXXConstructExpr(const CXXConstructExpr *E) override {
    return pass(E->getConstructor(), ArrayRef(E->getArgs(), E->getNumArgs()));
  }

private:
  /// An array or a container stands for all its elements.
  static const Decl *holderOf(const Expr *E) {
    E = E->IgnoreParenImpCasts();
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E))
      return holderOf(Element->getBase());
    const auto *Call = dyn_cast<CXXOperatorCallExpr>(E);
    return Call ? holderOf(Call->getArg(0)) : declarationNamedBy(*E);
  }

  static bool add(Sources &List, const Decl *To, const Expr *Value) {
    if (To && Value && !Value->isInstantiationDependent() &&
        !Value->getType().isNull() && !Value->getType()->isArithmeticType())
      List[keyOf(*To)].push_back(Value);
    return true;
  }

  bool pass(const FunctionDecl *Callee, ArrayRef<const Expr *> Arguments) {
    if (Callee && !isInLibrary(*Callee))
      for (const auto &[To, Value] : llvm::zip(Callee->parameters(), Arguments))
        add(Into.Passed, To, Value);
    return true;
  }

  PointerOrigins &Into;
  const FunctionDecl *In = nullptr;
};

PointerOrigins::PointerOrigins(ASTContext &Context) : Context(Context) {
  // The traversal scope is empty, and a preamble's declarations are not loaded.
  Collector All(*this);
  for (const Decl *D : Context.getTranslationUnitDecl()->noload_decls())
    All.TraverseDecl(D);
}

/// A divisor of \p Of that \p E is sure to be a multiple of.
static int64_t knownDivisor(const Expr &E, int64_t Of,
                            const ASTContext &Context) {
  if (const std::optional<int64_t> N = integerConstant(E, Context))
    return std::gcd(Of, *N % Of);
  const auto *Both = dyn_cast<BinaryOperator>(E.IgnoreParenCasts());
  if (!Both || !(Both->getOpcode() == BO_Mul || Both->isAdditiveOp()))
    return 1;
  const int64_t Left = knownDivisor(*Both->getLHS(), Of, Context),
                Right = knownDivisor(*Both->getRHS(), Of, Context);
  return Both->isAdditiveOp() ? std::gcd(Left, Right)
                              : std::gcd(Of, Left * Right);
}

/// Whether \p E itself leaves a pointer a multiple of \p Bytes.
static bool keepsAlignment(const Expr &E, int64_t Bytes,
                           const ASTContext &Context) {
  auto MovesBy = [&](const Expr *Elements) {
    const QualType T = E.getType()->getPointeeType();
    const int64_t Size =
        T->isIncompleteType() ? 1 : Context.getTypeSizeInChars(T).getQuantity();
    return Size * (Elements ? knownDivisor(*Elements, Bytes, Context) : 1) %
               Bytes ==
           0;
  };
  // An iterator, or a library's own kind of pointer.
  if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(&E))
    return !llvm::is_contained({OO_Plus, OO_Minus}, Call->getOperator());
  if (!E.getType()->isPointerType())
    return true;
  if (const auto *Cast = dyn_cast<CastExpr>(&E))
    return Cast->getCastKind() != CK_IntegralToPointer &&
           (Cast->getCastKind() != CK_ArrayToPointerDecay ||
            Cast->getType()->getPointeeType()->isPointerType());
  if (const auto *Sum = dyn_cast<BinaryOperator>(&E))
    return !llvm::is_contained({BO_Add, BO_Sub, BO_AddAssign, BO_SubAssign},
                               Sum->getOpcode()) ||
           MovesBy(Sum->getRHS()->getType()->isPointerType() ? Sum->getLHS()
                                                             : Sum->getRHS());
  const auto *Unary = dyn_cast<UnaryOperator>(&E);
  if (!Unary || Unary->getOpcode() != UO_AddrOf)
    return !Unary || !Unary->isIncrementDecrementOp() || MovesBy(nullptr);
  const Expr *Place = Unary->getSubExpr()->IgnoreParens();
  if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(Place))
    return Call->getNumArgs() == 2 && MovesBy(Call->getArg(1));
  const auto *Element = dyn_cast<ArraySubscriptExpr>(Place);
  return Element && MovesBy(Element->getIdx());
}

std::vector<const Expr *>
PointerOrigins::of(const ParmVarDecl &Parameter) const {
  llvm::SetVector<const Expr *, std::vector<const Expr *>> Origins;
  Origins.insert_range(Passed.lookup(keyOf(Parameter)));
  for (size_t Next = 0; Next < Origins.size(); ++Next) {
    const Expr &E = *Origins[Next];
    if (const Decl *Named = declarationNamedBy(E))
      for (const Sources *List : {&Passed, &Assigned})
        Origins.insert_range(List->lookup(keyOf(*Named)));
    // A number says nothing of a pointer, unless its address is taken.
    for (const Stmt *Child : E.children())
      if (const auto *Part = dyn_cast_or_null<Expr>(Child);
          Part && !Part->getType().isNull() &&
          (!Part->getType()->isArithmeticType() || Part->isGLValue()))
        Origins.insert(Part);
  }
  return Origins.takeVector();
}

MaybeObstacle PointerOrigins::misaligned(const ParmVarDecl &Parameter,
                                         int64_t Bytes) const {
  for (const Expr *E : of(Parameter))
    if (!keepsAlignment(*E, Bytes, Context))
      return Obstacle{E->getExprLoc(), "this pointer may be no multiple of " +
                                           llvm::itostr(Bytes) + " bytes"};
  return std::nullopt;
}

MaybeObstacle PointerOrigins::related(const ParmVarDecl &First,
                                      const ParmVarDecl &Second) const {
  llvm::DenseSet<const Decl *> Holders;
  for (const Expr *E : of(First))
    if (const Decl *Named = declarationNamedBy(*E);
        isa_and_nonnull<VarDecl, FieldDecl>(Named))
      Holders.insert(keyOf(*Named));
  for (const Expr *E : of(Second))
    if (const Decl *Named = declarationNamedBy(*E);
        Named && Holders.contains(keyOf(*Named)))
      return Obstacle{E->getExprLoc(), "this may be passed for both '" +
                                           First.getNameAsString() + "' and '" +
                                           Second.getNameAsString() + "'"};
  return std::nullopt;
}

} // namespace warplint
