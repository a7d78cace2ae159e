#include "ast/Precision.h"
#include "ast/SourceQueries.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace clang;

namespace warplint {

const Expr &bare(const Expr &E) {
  const Expr *Result = &E;
  while (const Expr *Inner = transparentOperand(*Result))
    Result = Inner;
  return *Result;
}

std::optional<double> doubleConstant(const Expr &E, const ASTContext &Context) {
  llvm::APFloat Value(0.0);
  if (E.isValueDependent() || !E.getType()->isDoubleType() ||
      !E.EvaluateAsFloat(Value, Context))
    return std::nullopt;
  return Value.convertToDouble();
}

bool isPower(const Stmt &S) {
  const auto *Call = dyn_cast<CallExpr>(&S);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  return Callee && Callee->getIdentifier() && Callee->getName() == "pow" &&
         Call->getNumArgs() == 2;
}

unsigned smallExponent(const Stmt &S) {
  if (!isPower(S))
    return 0;
  const Expr *Exponent = cast<CallExpr>(S).getArg(1)->IgnoreParenImpCasts();
  const auto *Whole = dyn_cast<IntegerLiteral>(Exponent);
  const auto *Real = dyn_cast<FloatingLiteral>(Exponent);
  for (const unsigned N : {2, 3, 4})
    if (Whole ? Whole->getValue() == N
              : Real && Real->getValueAsApproximateDouble() == N)
      return N;
  return 0;
}

const Expr *deducedDouble(const Expr &E) {
  const auto *Name = dyn_cast<DeclRefExpr>(E.IgnoreParenLValueCasts());
  const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  if (!Variable || !Variable->isLocalVarDecl() || !Variable->getInit() ||
      !Variable->getType()->isDoubleType() ||
      !Variable->getType()->getContainedAutoType() ||
      !usesOf(*Variable, *Variable->getInit()).empty())
    return nullptr;
  bool Assigned = false;
  if (!Variable->getType().isConstQualified())
    forEachNode(*cast<Decl>(Variable->getParentFunctionOrMethod())->getBody(),
                [&](const Stmt &S) {
                  const auto *Binary = dyn_cast<BinaryOperator>(&S);
                  Assigned |=
                      Binary && Binary->isAssignmentOp() &&
                      Binary->getLHS()->getReferencedDeclOfCallee() == Variable;
                });
  return Assigned ? nullptr : Variable->getInit();
}

bool promotesClass(const Expr &E) {
  const auto *Call = dyn_cast<CXXOperatorCallExpr>(&E);
  if (!Call || !Call->getDirectCallee() || Call->getNumArgs() != 2 ||
      !E.getType()->isDoubleType() ||
      !llvm::is_contained({OO_Plus, OO_Minus, OO_Star, OO_Slash},
                          Call->getOperator()))
    return false;
  const ASTContext &Context = Call->getDirectCallee()->getASTContext();
  return llvm::any_of(Call->arguments(), [&](const Expr *Operand) {
    return Operand->getType()->isRecordType() &&
           !Operand->getType()->isIncompleteType() &&
           Context.getTypeSize(Operand->getType()) <=
               Context.getTypeSize(Context.FloatTy);
  });
}

/// As `x > 0 ? x : 0.0` is. nvcc keeps any other choice in `double`.
static bool isMinOrMax(const ConditionalOperator &Choice) {
  const auto *Test =
      dyn_cast<BinaryOperator>(Choice.getCond()->IgnoreParenImpCasts());
  auto IsArm = [&](const Expr *Operand) {
    return llvm::any_of(llvm::drop_begin(Choice.children()),
                        [&](const Stmt *Arm) {
                          return Expr::isSameComparisonOperand(
                              Operand->IgnoreParenImpCasts(),
                              cast<Expr>(Arm)->IgnoreParenImpCasts());
                        });
  };
  return Test && Test->isRelationalOp() &&
         (IsArm(Test->getLHS()) || IsArm(Test->getRHS()));
}

/// Whether \p Whole holds nothing that a float could not.
static bool isFloatValue(const Expr &Whole, const ASTContext &Context) {
  const Expr &E = bare(Whole);
  if (const std::optional<double> N = doubleConstant(E, Context))
    return static_cast<float>(*N) == *N;
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(&E))
    return Cast->getCastKind() == CK_FloatingCast;
  if (const auto *Unary = dyn_cast<UnaryOperator>(&E))
    return isFloatValue(*Unary->getSubExpr(), Context);
  if (const auto *Choice = dyn_cast<ConditionalOperator>(&E))
    return isMinOrMax(*Choice) &&
           isFloatValue(*Choice->getTrueExpr(), Context) &&
           isFloatValue(*Choice->getFalseExpr(), Context);
  const auto *Binary = dyn_cast<BinaryOperator>(&E);
  auto IsOne = [&](const Expr *Factor) {
    return std::abs(doubleConstant(*Factor, Context).value_or(0)) == 1;
  };
  return Binary && Binary->isMultiplicativeOp() &&
         ((IsOne(Binary->getRHS()) &&
           isFloatValue(*Binary->getLHS(), Context)) ||
          (Binary->getOpcode() == BO_Mul && IsOne(Binary->getLHS()) &&
           isFloatValue(*Binary->getRHS(), Context)));
}

/// One operation on two floats rounds alike in both types, so nvcc does it in
/// `float`.
static bool narrowsAgain(const Expr &Whole, const ASTContext &Context) {
  const Expr &E = bare(Whole);
  if (doubleConstant(E, Context) || isFloatValue(E, Context))
    return true;
  if (const auto *Unary = dyn_cast<UnaryOperator>(&E))
    return narrowsAgain(*Unary->getSubExpr(), Context);
  if (const auto *Choice = dyn_cast<ConditionalOperator>(&E))
    return narrowsAgain(*Choice->getTrueExpr(), Context) &&
           narrowsAgain(*Choice->getFalseExpr(), Context);
  const auto *Binary = dyn_cast<BinaryOperator>(&E);
  return Binary && isFloatValue(*Binary->getLHS(), Context) &&
         isFloatValue(*Binary->getRHS(), Context);
}

bool staysFloat(const Expr &Root, const ASTContext &Context) {
  const auto *Binary = dyn_cast<BinaryOperator>(&Root);
  if (Binary && Binary->isComparisonOp())
    return isFloatValue(*Binary->getLHS(), Context) &&
           isFloatValue(*Binary->getRHS(), Context);
  return isa<CompoundAssignOperator>(Root)
             ? isFloatValue(*Binary->getRHS(), Context)
             : narrowsAgain(Root, Context);
}

void forEachDoubleNode(const Expr &Root,
                       llvm::function_ref<void(const Stmt &)> Visit) {
  SmallVector<const Expr *> Pending{&Root};
  llvm::SmallPtrSet<const Expr *, 16> Seen;
  while (!Pending.empty()) {
    const Expr *E = Pending.pop_back_val();
    if (!Seen.insert(E).second)
      continue;
    Visit(*E);
    if (const Expr *Init = deducedDouble(*E))
      Pending.push_back(Init);
    if (const Stmt *Body = promotesClass(*E)
                               ? cast<CallExpr>(E)->getDirectCallee()->getBody()
                               : nullptr)
      forEachNode(*Body, Visit);
    for (const Stmt *Child : E->children())
      if (const auto *Operand = dyn_cast_or_null<Expr>(Child);
          Operand && !Operand->getType().isNull() &&
          Operand->getType()->isDoubleType())
        Pending.push_back(Operand);
  }
}

} // namespace warplint
