// Built-in operators and casts.

#include "ast/SourceQueries.h"
#include "interpret/Interpreter.h"
#include "model/Source.h"

using namespace clang;

namespace warplint {

static bool isInteger(QualType T) {
  return T->isIntegralOrEnumerationType() || T->isPointerType() ||
         T->isNullPtrType();
}

static bool narrows(QualType From, QualType To) {
  return From->isDoubleType() && To->isFloat32Type();
}

const Value *Interpreter::wrap(const Value *V, QualType T) {
  const int64_t Bits = Layout.sizeOf(T) * 8;
  if (!Model.IsExact || !isInteger(T) || Bits <= 0 || Bits >= 64)
    return V;
  if (V->is(Op::Constant))
    return convert(V, T, T);
  if (V->isCondition() ||
      (V->Kind >= Op::ThreadIdx && V->Kind <= Op::LaneId && Bits == 32))
    return V;
  Graph.lose(V);
  return Graph.derive(Op::Wrap,
                      T->isSignedIntegerOrEnumerationType() ? -Bits : Bits, V);
}

// Signed overflow is undefined, and so is not followed.
const Value *Interpreter::exactly(Op Operator, const Value *A, const Value *B,
                                  QualType T) {
  const bool Unsigned = T->isUnsignedIntegerOrEnumerationType();
  auto IsSmall = [](const Value *V) {
    return V->is(Op::Constant) && V->Imm >= 0;
  };
  if (Model.IsExact && Unsigned && Layout.sizeOf(T) == 8 &&
      !(IsSmall(A) && IsSmall(B)) && !A->Base && !B->Base &&
      llvm::is_contained(
          {Op::Div, Op::Rem, Op::Shr, Op::Min, Op::Max, Op::Less}, Operator))
    return Graph.derive(Operator, UnsignedTag, A, B);
  const Value *Result = Graph.binary(Operator, A, B);
  return Operator == Op::Shl || (Unsigned && Operator <= Op::Mul)
             ? wrap(Result, T)
             : Result;
}

// Constants wrap as their type does, since they decide branches. Unless the
// model is exact, run-time values are taken not to overflow, as indices do not.
const Value *Interpreter::convert(const Value *V, QualType From, QualType To) {
  if (!isInteger(From) || !isInteger(To)) {
    if (isInteger(From) == isInteger(To))
      return V;
    return Graph.pure(isInteger(To), V);
  }
  if (To->isBooleanType())
    return Graph.truth(V);
  const int64_t Bits = Layout.sizeOf(To) * 8;
  if (Bits <= 0 || Bits >= 64)
    return V;
  const bool Signed = To->isSignedIntegerOrEnumerationType();
  const int64_t Mask = llvm::maskTrailingOnes<uint64_t>(Bits);
  if (V->is(Op::Constant))
    return Graph.constant(Signed ? llvm::SignExtend64(V->Imm, Bits)
                                 : V->Imm & Mask);
  if (Model.IsExact)
    return Layout.sizeOf(From) * 8 < Bits &&
                   (Signed || !From->isSignedIntegerOrEnumerationType())
               ? V
               : wrap(V, To);
  if (!Signed && Bits < 32 && Layout.sizeOf(From) * 8 > Bits)
    return Graph.binary(Op::And, V, Graph.constant(Mask));
  return V;
}

// One from a 32-bit integer to float is as cheap as any other instruction.
void Interpreter::countConversion(const Value *V, QualType From, QualType To,
                                  const Expr *Node) {
  const bool Wide = From->isDoubleType() != To->isDoubleType();
  if (Now.Reachable && !To->isBooleanType() && !V->is(Op::Constant) &&
      !V->is(Op::Literal) && (Wide || (!isInteger(From) && isInteger(To))))
    Model.Conversions.push_back(
        {WorkKind::Real, 1, here(Node), V, Arithmetic::Conversion, Wide});
}

const Value *Interpreter::evaluateCast(const CastExpr &Cast) {
  const Expr *Operand = Cast.getSubExpr();
  const QualType From = Operand->getType(), To = Cast.getType();

  if (Cast.getCastKind() == CK_LValueToRValue) {
    if (const std::optional<int64_t> N = namedConstant(*Operand))
      return Graph.constant(*N);
    if (const FunctionDecl *Function = namedFunction(*Operand, Context))
      return pointerTo(*Function);
    return read(Operand, evaluate(Operand));
  }

  const Value *V = evaluate(Operand);
  switch (Cast.getCastKind()) {
  case CK_NoOp:
  case CK_BitCast:
  case CK_LValueBitCast:
  case CK_FunctionToPointerDecay:
  case CK_BuiltinFnToFnPtr:
  case CK_UserDefinedConversion:
  case CK_ConstructorConversion:
  case CK_AddressSpaceConversion:
  case CK_NullToPointer:
  case CK_IntegralToPointer:
  case CK_PointerToIntegral:
    return V;
  case CK_ArrayToPointerDecay:
    return decay(V, From);
  case CK_ToVoid:
    if (Operand->isGLValue() && V->Base && V->Base->Owner->In == Space::Local &&
        !isAggregate(From))
      V = read(Operand, V);
    if (isa<ExplicitCastExpr>(Cast))
      Model.Sinks.push_back({FalseSinkKind::VoidCast, here(&Cast), V});
    return Graph.undefined();
  case CK_FloatingCast:
    countConversion(V, From, To, narrows(From, To) ? Operand : &Cast);
    if (const auto *Implicit = dyn_cast<ImplicitCastExpr>(&Cast);
        Implicit && !Implicit->isPartOfExplicitCast() && narrows(From, To))
      Model.Narrowings.push_back({here(Operand), V});
    return V;
  case CK_FloatingToIntegral:
    if (V->is(Op::Literal))
      if (const std::optional<int64_t> N = integerConstant(Cast, Context))
        return Graph.constant(*N);
    [[fallthrough]];
  case CK_IntegralCast:
  case CK_IntegralToBoolean:
  case CK_PointerToBoolean:
  case CK_IntegralToFloating:
  case CK_FloatingToBoolean:
    countConversion(V, From, To, &Cast);
    return convert(V, From, To);
  case CK_LValueToRValueBitCast:
    return load(V, To, Operand);
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
  case CK_BaseToDerived: {
    const bool Down = Cast.getCastKind() == CK_BaseToDerived;
    const QualType Start = Down ? To : From;
    const CXXRecordDecl *Derived = Start->isPointerType()
                                       ? Start->getPointeeCXXRecordDecl()
                                       : Start->getAsCXXRecordDecl();
    int64_t Offset = 0;
    for (const CXXBaseSpecifier *Step : Cast.path()) {
      const CXXRecordDecl *Base = Step->getType()->getAsCXXRecordDecl();
      Offset += Layout.offsetOfBase(*Derived, *Base);
      Derived = Base;
    }
    return Graph.offset(V, Down ? -Offset : Offset);
  }
  default:
    return Graph.pure(Cast.getCastKind(), V);
  }
}

const Value *Interpreter::advance(const Value *Pointer, const Value *Index,
                                  QualType Element) {
  const int64_t Bytes = std::max<int64_t>(Layout.sizeOf(Element), 1);
  return Graph.binary(Op::Add, Pointer,
                      Graph.binary(Op::Mul, Index, Graph.constant(Bytes)));
}

const Value *Interpreter::arithmetic(BinaryOperatorKind Kind, const Value *A,
                                     QualType AType, const Value *B,
                                     QualType BType, const Expr *Node) {
  if (!isInteger(AType) || !isInteger(BType) || Kind == BO_Cmp)
    return work(WorkKind::Real,
                Kind == BO_Div ? sizeOf(Arithmetic::Division) : 1,
                Graph.pure(Kind, {A, B}), Node,
                Kind == BO_Div ? Arithmetic::Division : Arithmetic::Plain,
                AType->isDoubleType());

  if (BinaryOperator::isAdditiveOp(Kind) &&
      (AType->isPointerType() || BType->isPointerType())) {
    if (!AType->isPointerType())
      return advance(B, A, BType->getPointeeType());
    if (BType->isPointerType())
      return Graph.binary(Op::Div, Graph.binary(Op::Sub, A, B),
                          Graph.constant(std::max<int64_t>(
                              Layout.sizeOf(AType->getPointeeType()), 1)));
    if (Kind == BO_Sub)
      B = Graph.binary(Op::Mul, B, Graph.constant(-1));
    return advance(A, B, AType->getPointeeType());
  }

  const Op Operator = operatorFor(Kind);
  if (AType->isUnsignedIntegerOrEnumerationType() && !Model.IsExact) {
    // 'threadIdx.x + dx' with dx = -1 means a step back, not 2^32 forward.
    if (Layout.sizeOf(AType) == 4 && Operator <= Op::Mul &&
        A->is(Op::Constant) != B->is(Op::Constant)) {
      const Value *&Fixed = A->is(Op::Constant) ? A : B;
      Fixed = Graph.constant(llvm::SignExtend64<32>(Fixed->Imm));
    }
    // Signed arithmetic gets these wrong for constants of 2^63 and above.
    auto IsHuge = [](const Value *V) {
      return V->is(Op::Constant) && V->Imm < 0;
    };
    if ((IsHuge(A) || IsHuge(B)) &&
        llvm::is_contained({Op::Div, Op::Rem, Op::Shr, Op::Less}, Operator))
      return Graph.pure(Kind, {A, B});
  }

  if (Kind == BO_GT || Kind == BO_LE)
    std::swap(A, B);
  const Value *Result = exactly(Operator, A, B, AType);
  if (Kind == BO_NE || Kind == BO_LE || Kind == BO_GE)
    Result = Graph.negate(Result);
  if (Result->is(Op::Constant) && !BinaryOperator::isComparisonOp(Kind))
    return convert(Result, AType, AType);
  if (Operator == Op::Div || Operator == Op::Rem)
    return work(WorkKind::Index, 1, Result, Node, Arithmetic::IntegerDivision,
                Layout.sizeOf(AType) == 8);
  return work(Operator == Op::Xor ? WorkKind::Bits : WorkKind::Index, 1, Result,
              Node);
}

const Value *Interpreter::evaluateUnary(const UnaryOperator &E) {
  const Expr *Operand = E.getSubExpr();
  const QualType T = Operand->getType();
  const Value *V = evaluate(Operand);
  if (E.isIncrementDecrementOp()) {
    const Value *Old = read(Operand, V);
    const Value *New = arithmetic(E.isIncrementOp() ? BO_Add : BO_Sub, Old, T,
                                  Graph.constant(1), Context.IntTy, &E);
    assign(Operand, V, Layout.sizeOf(T) < 4 ? wrap(New, T) : New);
    return E.isPrefix() ? V : Old;
  }
  switch (E.getOpcode()) {
  case UO_AddrOf:
  case UO_Deref:
  case UO_Plus:
  case UO_Extension:
    return V;
  case UO_LNot:
    return Graph.negate(V);
  case UO_Minus:
    return isInteger(T) ? arithmetic(BO_Sub, Graph.constant(0), T, V, T, &E)
                        : Graph.pure(-1, V);
  case UO_Not:
    return convert(Graph.binary(Op::Xor, V, Graph.constant(-1)), T, T);
  default:
    return unknown(Graph.opaque(Variation::Unknown, Graph.pure(0, V)), &E,
                   "from an operator that is not modelled");
  }
}

const Value *Interpreter::evaluateLogical(const BinaryOperator &E) {
  const bool IsAnd = E.getOpcode() == BO_LAnd;
  const Value *Left = condition(E.getLHS()), *Right = nullptr;
  branch(
      IsAnd ? Left : Graph.negate(Left), [&] { Right = condition(E.getRHS()); },
      [] {});
  if (Right->isConstant(!IsAnd))
    Model.Overridden.push_back(Left);
  return Graph.binary(IsAnd ? Op::LogicalAnd : Op::LogicalOr, Left, Right);
}

const Value *Interpreter::evaluateBinary(const BinaryOperator &E) {
  if (E.isLogicalOp())
    return evaluateLogical(E);
  if (E.isPtrMemOp())
    return evaluateUnknown(&E);

  const Expr *LHS = E.getLHS(), *RHS = E.getRHS();
  if (!E.isAssignmentOp()) {
    const Value *Left = evaluate(LHS), *Right = evaluate(RHS);
    if (E.isCommaOp())
      return Right;
    const Value *Result = arithmetic(E.getOpcode(), Left, LHS->getType(), Right,
                                     RHS->getType(), &E);
    if (E.isComparisonOp() && LHS->getType()->isDoubleType())
      Model.Narrowings.push_back({here(&E), Result});
    return Result;
  }

  const Value *Data = evaluate(RHS), *Address = evaluate(LHS);
  if (const auto *Compound = dyn_cast<CompoundAssignOperator>(&E)) {
    const QualType T = LHS->getType(), Wide = Compound->getComputationLHSType();
    const Value *Old = read(LHS, Address);
    countConversion(Old, T, Wide, &E);
    Data = arithmetic(BinaryOperator::getOpForCompoundAssignment(E.getOpcode()),
                      convert(Old, T, Wide), Wide, Data, RHS->getType(), &E);
    countConversion(Data, Wide, T, &E);
    Data = convert(Data, Compound->getComputationResultType(), T);
    if (narrows(Wide, T))
      Model.Narrowings.push_back({here(&E), Data});
  }
  assign(LHS, Address, Data);
  return Address;
}

} // namespace warplint
