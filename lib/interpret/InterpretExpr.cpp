// Expressions: names, members, choices, and the dispatch to all the others.

#include "ast/SourceQueries.h"
#include "interpret/Interpreter.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace warplint {

const Value *Interpreter::evaluate(const Expr *E) {
  const Step Counted(*this);
  if (!Counted)
    return Graph.undefined();
  if (!Now.Reachable) {
    skip(E);
    return Graph.undefined();
  }
  if (E->containsErrors() || E->getType().isNull())
    return evaluateUnknown(E);
  if (E->isPRValue() && isAggregate(E->getType()))
    return temporary(E);
  return dispatch(E);
}

const Value *Interpreter::knownConstant(const Expr *E) {
  const std::optional<int64_t> N = integerConstant(*E, Context);
  return N ? Graph.constant(*N) : Graph.leaf(Op::Literal, tagOf(E));
}

/// The axis that a member of threadIdx and its kin reads.
static Builtin builtinVariable(const PseudoObjectExpr &E) {
  const auto *Property =
      dyn_cast<MSPropertyRefExpr>(E.getSyntacticForm()->IgnoreParens());
  if (!Property)
    return {};
  const MSPropertyDecl *Axis = Property->getPropertyDecl();
  const Op Which = llvm::StringSwitch<Op>(
                       cast<RecordDecl>(Axis->getDeclContext())->getName())
                       .Case("__cuda_builtin_threadIdx_t", Op::ThreadIdx)
                       .Case("__cuda_builtin_blockIdx_t", Op::BlockIdx)
                       .Case("__cuda_builtin_blockDim_t", Op::BlockDim)
                       .Case("__cuda_builtin_gridDim_t", Op::GridDim)
                       .Default(Op::Undefined);
  if (Which == Op::Undefined)
    return {};
  return {Builtin::Kind::Register, Which,
          static_cast<unsigned>(Axis->getName().front() - 'x')};
}

const Value *Interpreter::dispatch(const Expr *E) {
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return evaluateCast(*Cast);
  if (const auto *Binary = dyn_cast<BinaryOperator>(E))
    return evaluateBinary(*Binary);
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return evaluateCall(*Call, nullptr);
  if (const Expr *Inner = transparentOperand(*E))
    return evaluate(Inner);

  switch (E->getStmtClass()) {
  case Stmt::DeclRefExprClass:
    return evaluateName(*cast<DeclRefExpr>(E));
  case Stmt::MemberExprClass:
    return evaluateMember(*cast<MemberExpr>(E));
  case Stmt::UnaryOperatorClass:
    return evaluateUnary(*cast<UnaryOperator>(E));
  case Stmt::CXXThisExprClass:
    return evaluateThis();
  case Stmt::ArraySubscriptExprClass: {
    const auto &Subscript = *cast<ArraySubscriptExpr>(E);
    const Value *Base = evaluate(Subscript.getBase());
    const Value *Index = evaluate(Subscript.getIdx());
    if (const Expr *Row = Subscript.getBase()->IgnoreParenImpCasts();
        isa<ArraySubscriptExpr>(Row) && !E->getType()->isArrayType())
      if (const auto *Type = Context.getAsConstantArrayType(Row->getType()))
        Model.RowIndices.push_back({here(E), Index, Type->getSExtSize()});
    return advance(Base, Index, E->getType());
  }
  case Stmt::ConditionalOperatorClass:
  case Stmt::BinaryConditionalOperatorClass:
    return evaluateChoice(*cast<AbstractConditionalOperator>(E), nullptr);
  case Stmt::IntegerLiteralClass:
    return Graph.constant(
        cast<IntegerLiteral>(E)->getValue().getLimitedValue());
  case Stmt::ConstantExprClass:
    return E->isPRValue() && !E->getType()->isPointerType()
               ? knownConstant(E)
               : evaluate(cast<ConstantExpr>(E)->getSubExpr());
  case Stmt::CharacterLiteralClass:
  case Stmt::CXXBoolLiteralExprClass:
  case Stmt::UnaryExprOrTypeTraitExprClass:
  case Stmt::SizeOfPackExprClass:
  case Stmt::OffsetOfExprClass:
  case Stmt::TypeTraitExprClass:
  case Stmt::CXXNoexceptExprClass:
  case Stmt::ConceptSpecializationExprClass:
  case Stmt::RequiresExprClass:
  case Stmt::SourceLocExprClass:
    return knownConstant(E);
  case Stmt::FloatingLiteralClass:
    // Threads that store equal literals do not race.
    if (Model.IsExact)
      return Graph.leaf(
          Op::Literal,
          llvm::bit_cast<int64_t>(
              cast<FloatingLiteral>(E)->getValueAsApproximateDouble()));
    [[fallthrough]];
  case Stmt::StringLiteralClass:
  case Stmt::PredefinedExprClass:
    return Graph.leaf(Op::Literal, tagOf(E));
  case Stmt::CXXNullPtrLiteralExprClass:
  case Stmt::GNUNullExprClass:
  case Stmt::CXXScalarValueInitExprClass:
  case Stmt::ImplicitValueInitExprClass:
    return Graph.constant(0);
  case Stmt::InitListExprClass: {
    const auto &List = *cast<InitListExpr>(E);
    if (List.getNumInits() > 1)
      break;
    return List.getNumInits() ? evaluate(List.getInit(0)) : Graph.constant(0);
  }
  case Stmt::MaterializeTemporaryExprClass:
    return temporary(cast<MaterializeTemporaryExpr>(E)->getSubExpr());
  case Stmt::OpaqueValueExprClass:
    if (const Value *V = Bound.lookup({Active.In, E}))
      return V;
    if (const Expr *Source = cast<OpaqueValueExpr>(E)->getSourceExpr())
      return evaluate(Source);
    break;
  case Stmt::PseudoObjectExprClass: {
    const auto &Pseudo = *cast<PseudoObjectExpr>(E);
    if (const Builtin Register = builtinVariable(Pseudo);
        Register.Is != Builtin::Kind::None)
      return readRegister(Register, E);
    break;
  }
  case Stmt::StmtExprClass: {
    const CompoundStmt &Block = *cast<StmtExpr>(E)->getSubStmt();
    const Value *Last = Graph.undefined();
    for (const Stmt *S : Block.body()) {
      if (const auto *Inner = dyn_cast<Expr>(S))
        Last = evaluate(Inner);
      else
        execute(S);
    }
    return Last;
  }
  case Stmt::CXXNewExprClass: {
    const auto &New = *cast<CXXNewExpr>(E);
    if (New.isArray() || New.getNumPlacementArgs() != 1 ||
        !New.getOperatorNew()->isReservedGlobalPlacementOperator())
      break;
    const Value *Place = evaluate(New.getPlacementArg(0));
    if (New.hasInitializer())
      initialize(Place, New.getAllocatedType(), New.getInitializer());
    return Place;
  }
  default:
    break;
  }
  return evaluateUnknown(E);
}

// Whatever it is given may be read, written or kept.
const Value *Interpreter::evaluateUnknown(const Expr *E) {
  Model.HasBrokenCode |= E->containsErrors();
  Values Inputs;
  for (const Stmt *Child : E->children())
    if (const auto *Operand = dyn_cast_or_null<Expr>(Child);
        Operand && !Operand->getType().isNull() &&
        (Operand->containsErrors() || !Operand->getType()->isPlaceholderType()))
      Inputs.push_back(evaluate(Operand));
  effect(EffectKind::Other, E, Inputs);
  return lost(E, E->containsErrors()
                     ? "from code that Clang rejected"
                     : "from a kind of expression that is not modelled");
}

const Value *Interpreter::fieldAddress(const Value *Record,
                                       const FieldDecl &Field,
                                       const Stmt *Node) {
  const Value *Address = Graph.offset(Record, Layout.offsetOf(Field));
  if (Record->Base && Record->Base->Owner->In == Space::Global) {
    const QualType Own = Context.getCanonicalTagType(Field.getParent());
    QualType &Largest = Records[splitOffset(Record).first];
    if (Layout.sizeOf(Own) > Layout.sizeOf(Largest))
      Largest = Own;
  }
  return Field.getType()->isReferenceType()
             ? load(Address, Field.getType(), Node)
             : Address;
}

const Value *Interpreter::pointerTo(const FunctionDecl &Function) {
  const Value *V = Graph.leaf(Op::Literal, tagOf(&Function));
  FunctionValues[V] = &Function;
  return V;
}

const Value *Interpreter::evaluateName(const DeclRefExpr &Reference) {
  const ValueDecl *D = Reference.getDecl();
  if (const Object *Storage = Objects.lookup({Active.In, D}))
    return D->getType()->isReferenceType()
               ? load(Storage->Address, D->getType(), &Reference)
               : Storage->Address;

  const auto *Variable = dyn_cast<VarDecl>(D);
  if (Variable && (Variable->hasGlobalStorage() || isSharedVariable(*Variable)))
    return D->getType()->isReferenceType()
               ? lost(&Reference, "a reference with static storage")
               : staticAddress(*Variable);
  if (const FieldDecl *Capture = Active.Info->Captures.lookup(D))
    return fieldAddress(Active.In->This, *Capture, &Reference);
  if (const auto *Binding = dyn_cast<BindingDecl>(D);
      Binding && Binding->getBinding())
    return evaluate(Binding->getBinding());
  if (const auto *Enumerator = dyn_cast<EnumConstantDecl>(D))
    return Graph.constant(Enumerator->getInitVal().getExtValue());
  if (const auto *Function = dyn_cast<FunctionDecl>(D))
    return pointerTo(*Function);
  // A lambda may use its function's constants without capturing them.
  if (Variable && Variable->getType().isConstQualified() && Variable->hasInit())
    return staticAddress(*Variable);
  return lost(&Reference, "a variable of another function");
}

const Value *Interpreter::evaluateMember(const MemberExpr &Member) {
  const Value *Record = evaluate(Member.getBase());
  if (const auto *Field = dyn_cast<FieldDecl>(Member.getMemberDecl()))
    return fieldAddress(Record, *Field, &Member);
  if (const auto *Static = dyn_cast<VarDecl>(Member.getMemberDecl()))
    return staticAddress(*Static);
  return Member.isPRValue() ? knownConstant(&Member)
                            : lost(&Member, "a member that is no field");
}

const Value *Interpreter::evaluateThis() {
  if (Initializing)
    return Initializing;
  const Value *This = Active.In->This;
  const FieldDecl *Captured = Active.Info->CapturedThis;
  if (!This || !Captured)
    return This ? This
                : lost(Active.In->Function->getBody(),
                       "an object that the caller did not give");
  const Stmt *Body = Active.In->Function->getBody();
  const Value *Field = fieldAddress(This, *Captured, Body);
  return Captured->getType()->isPointerType()
             ? load(Field, Captured->getType(), Body)
             : Field;
}

const Value *Interpreter::evaluateChoice(const AbstractConditionalOperator &E,
                                         const Value *Into) {
  if (const auto *Elvis = dyn_cast<BinaryConditionalOperator>(&E)) {
    const Value *Common = evaluate(Elvis->getCommon());
    Bound[{Active.In, Elvis->getOpaqueValue()}] = Common;
  }
  auto Arm = [&](const Expr *Operand) {
    if (!Into)
      return evaluate(Operand);
    build(Into, Operand);
    return Into;
  };
  const Value *If = condition(E.getCond()), *Then = nullptr, *Else = nullptr;
  branch(
      If, [&] { Then = Arm(E.getTrueExpr()); },
      [&] { Else = Arm(E.getFalseExpr()); });
  return Graph.select(If, Then, Else);
}

// A bit-field shares a cell with its neighbours in the same byte.
const Value *Interpreter::read(const Expr *LValue, const Value *Address) {
  if (LValue->refersToBitField())
    return Graph.pure(tagOf(LValue->getSourceBitField()),
                      load(Address, Context.CharTy, LValue));
  return load(Address, LValue->getType(), LValue);
}

void Interpreter::assign(const Expr *LValue, const Value *Address,
                         const Value *Data) {
  if (LValue->refersToBitField())
    store(Address, Context.CharTy, Graph.pure(0, {read(LValue, Address), Data}),
          LValue);
  else
    store(Address, LValue->getType(), Data, LValue);
}

} // namespace warplint
