#include "host/HostValues.h"
#include "ast/SourceQueries.h"
#include "model/Source.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace warplint {

constexpr unsigned MaxSteps = 100000, MaxDepth = 32;

HostValues::HostValues(const FunctionDecl &Function)
    : Context(Function.getASTContext()), Parents(Function.getBody()) {
  forEachNode(*Function.getBody(), [&](const Stmt &S) {
    if (const auto *Reference = dyn_cast<DeclRefExpr>(&S))
      Uses[Reference->getDecl()].push_back(Reference);
  });
}

/// The operand of a node that passes it on unchanged.
static const Expr *passedOn(const Expr &E) {
  if (const auto *Cast = dyn_cast<CastExpr>(&E))
    return Cast->getSubExpr();
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(&E))
    return Temporary->getSubExpr();
  if (const auto *Unary = dyn_cast<UnaryOperator>(&E);
      Unary && Unary->getOpcode() == UO_AddrOf)
    return Unary->getSubExpr();
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(&E);
      Construct && Construct->getConstructor()->isCopyOrMoveConstructor())
    return Construct->getArg(0);
  return transparentOperand(E);
}

static const Expr *stripped(const Expr *E) {
  while (const Expr *Inner = passedOn(*E))
    E = Inner;
  return E;
}

const Expr *HostValues::origin(const Expr &E) {
  const Expr *Result = stripped(&E);
  for (unsigned I = 0; I < MaxDepth && isa<DeclRefExpr>(Result); ++I)
    if (const Expr *Source = definition(*cast<DeclRefExpr>(Result), "").Source)
      Result = stripped(Source);
    else
      break;
  return Result;
}

const Expr *HostValues::field(const Expr &E, StringRef Field) {
  const auto *Use = dyn_cast<DeclRefExpr>(stripped(&E));
  const Definition Found = Use ? definition(*Use, Field) : Definition();
  return Found.OfField ? Found.Source : nullptr;
}

HostValues::Number HostValues::evaluate(const Expr *E, int Axis) {
  const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  if (!E || Depth > MaxDepth || ++Steps > MaxSteps || E->containsErrors())
    return std::nullopt;
  if (const Number N = Axis == Scalar ? integerConstant(*E, Context) : Number())
    return N;
  if (const Expr *Inner = passedOn(*E))
    return evaluate(Inner, Axis);

  constexpr StringRef Axes = "xyz";
  if (const auto *Use = dyn_cast<DeclRefExpr>(E)) {
    const Definition Found =
        definition(*Use, Axis == Scalar ? "" : Axes.substr(Axis, 1));
    return evaluate(Found.Source, Found.OfField ? Scalar : Axis);
  }
  if (const auto *Member = dyn_cast<MemberExpr>(E)) {
    const auto *Field = dyn_cast<FieldDecl>(Member->getMemberDecl());
    if (!Field || Member->isArrow())
      return std::nullopt;
    return Field->getParent()->getName() == "dim3"
               ? evaluate(Member->getBase(),
                          static_cast<int>(Field->getFieldIndex()))
               : evaluate(field(*Member->getBase(), Field->getName()), Axis);
  }
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(E);
      Construct && Axis != Scalar && Construct->getNumArgs() == 3)
    return evaluate(Construct->getArg(Axis), Scalar);
  if (const auto *Binary = dyn_cast<BinaryOperator>(E);
      Binary && Axis == Scalar && E->getType()->isIntegerType() &&
      (Binary->isAdditiveOp() || Binary->isMultiplicativeOp() ||
       Binary->isShiftOp())) {
    const Number A = evaluate(Binary->getLHS(), Scalar);
    const Number B = A ? evaluate(Binary->getRHS(), Scalar) : Number();
    if (A && B)
      return applyOperator(operatorFor(Binary->getOpcode()), *A, *B);
  }
  return std::nullopt;
}

bool HostValues::dominates(const Stmt *Write, const Stmt *Use) const {
  const Stmt *Block = Parents.getParent(Write);
  if (isa_and_nonnull<ExprWithCleanups>(Block))
    Block = Parents.getParent(Write = Block);
  const auto *For = dyn_cast_or_null<ForStmt>(Block);
  if (For ? For->getInit() != Write : !isa_and_nonnull<CompoundStmt>(Block))
    return false;
  while (Use && Parents.getParent(Use) != Block)
    Use = Parents.getParent(Use);
  return Use && Use != Write;
}

HostValues::Definition HostValues::definition(const DeclRefExpr &Use,
                                              StringRef Field) {
  const auto *Variable = dyn_cast<VarDecl>(Use.getDecl());
  if (!Variable || Variable->getType()->isReferenceType())
    return {};
  Definition Last{isa<ParmVarDecl>(Variable) ? nullptr
                                             : Variable->getAnyInitializer()};
  if (Variable->getType().isConstQualified())
    return Last;
  if (!Variable->hasLocalStorage())
    return {};

  for (const DeclRefExpr *Other : Uses[Variable]) {
    // A lambda may run after the writes that follow it.
    if (Other == &Use && !Use.refersToEnclosingVariableOrCapture())
      break;
    if (++Steps > MaxSteps)
      return {};
    const Stmt *Place = Other, *User = Parents.getParentIgnoreParens(Other);
    if (const auto *Member = dyn_cast_or_null<MemberExpr>(User)) {
      if (!Field.empty() && isa<FieldDecl>(Member->getMemberDecl()) &&
          Member->getMemberDecl()->getName() != Field)
        continue;
      User = Parents.getParentIgnoreParens(Place = Member);
    }
    if (const auto *Cast = dyn_cast_or_null<ImplicitCastExpr>(User);
        Cast && (Cast->getCastKind() == CK_LValueToRValue ||
                 Cast->getType().isConstQualified()))
      continue;

    const auto *Assign = dyn_cast_or_null<BinaryOperator>(User);
    const auto *Copy = dyn_cast_or_null<CXXOperatorCallExpr>(User);
    const Expr *Source = nullptr;
    if (Assign && Assign->getOpcode() == BO_Assign && Assign->getLHS() == Place)
      Source = Assign->getRHS();
    else if (Copy && Copy->getOperator() == OO_Equal &&
             Copy->getArg(0) == Place)
      Source = Copy->getArg(1);
    const bool Known =
        Source && dominates(User, &Use) && (Place == Other || !Field.empty());
    Last = {Known ? Source : nullptr, Place != Other};
  }
  return Last;
}

} // namespace warplint
