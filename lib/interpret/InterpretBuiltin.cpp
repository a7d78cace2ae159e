// Intrinsics.

#include "interpret/Interpreter.h"

using namespace clang;

namespace warplint {

using Kind = Builtin::Kind;

const Value *Interpreter::loadParts(const Value *Address,
                                    const Expr *Aggregate) {
  Values Parts;
  for (const Leaf &L : Layout.leaves(Aggregate->getType()))
    Parts.push_back(
        loadBytes(Graph.offset(Address, L.Offset), L.Bytes, L.Type, Aggregate));
  return Graph.pure(0, Parts);
}

Interpreter::Values Interpreter::argumentValues(const Call &C) {
  Values Result;
  for (const Expr *Argument : C.Arguments) {
    const Value *V = evaluate(Argument);
    Result.push_back(Argument->isPRValue() && isAggregate(Argument->getType())
                         ? loadParts(V, Argument)
                         : V);
  }
  return Result;
}

const Value *Interpreter::readRegister(const Builtin &Meaning,
                                       const Stmt *Node) {
  if (Meaning.Is == Kind::Clock) {
    const Value *Time = Graph.opaque(Variation::Thread);
    effect(EffectKind::Clock, Node, {}, Time);
    return Time;
  }
  if (Meaning.Operator == Op::ThreadIdx || Meaning.Operator == Op::LaneId)
    Model.UsesThreadAxis[Meaning.Number] = true;
  return Graph.leaf(Meaning.Operator, Meaning.Number);
}

// Pointer arguments are results, as in sincosf.
static bool isOutput(const Expr *E) {
  return E->getType()->isPointerType() &&
         !E->getType()->getPointeeType().isConstQualified();
}

void Interpreter::storeOutputs(const Call &C, ArrayRef<const Value *> Arguments,
                               const Value *Result) {
  for (const auto &[Argument, V] : llvm::zip(C.Arguments, Arguments))
    if (isOutput(Argument))
      fill(V, Argument->getType()->getPointeeType(),
           Graph.pure(tagOf(Argument), Result), C.Node);
}

const Value *Interpreter::callTexture(const Call &C) {
  const Values Arguments = argumentValues(C);
  Values Inputs;
  for (const auto &[Argument, V] : llvm::zip(C.Arguments, Arguments))
    if (!isOutput(Argument))
      Inputs.push_back(V);
  const Value *Texel =
      work(WorkKind::Load, 1,
           unknown(Graph.opaque(Variation::Thread, Graph.pure(0, Inputs)),
                   C.Node, "from a texture", C.Callee),
           C.Node);
  storeOutputs(C, Arguments, Texel);
  return returnFrom(C, Texel);
}

void Interpreter::copyAsync(const Value *To, const Value *From, int64_t Bytes,
                            bool BypassesL1, const Stmt *Node) {
  const size_t First = Model.Accesses.size();
  touch(AccessKind::Load, From, Bytes, Node);
  touch(AccessKind::Store, To, Bytes, Node);
  for (Access &A : llvm::drop_begin(Model.Accesses, First))
    A.BypassesL1 = BypassesL1;
}

// What a group copies together is coalesced, and has no addresses here.
const Value *Interpreter::callAsyncCopy(const Call &C) {
  Values Arguments = argumentValues(C);
  if (Arguments.size() >= 3 && C.Arguments[0]->getType()->isPointerType()) {
    const Value *Size = Arguments[2];
    // It may be wrapped in cuda::aligned_size_t.
    if (isAggregate(C.Arguments[2]->getType()) && Size->is(Op::Pure))
      Size = Size->operand();
    if (Size->is(Op::Constant) && Size->Imm > 0 && Size->Imm <= MaxAccessBytes)
      copyAsync(Arguments[0], Arguments[1], Size->Imm,
                Size->Imm == MaxAccessBytes, C.Node);
  }
  if (C.Callee->getName() == "memcpy_async")
    sync(SyncKind::Unknown, C.Node);
  effect(EffectKind::Other, C.Node, Arguments);
  return returnFrom(C, Graph.opaque(Variation::Thread));
}

// As ptxas does it for sm_90: an operand moves as ldmatrix would move it, and
// four lanes share each row of an accumulator.
const Value *Interpreter::callFragment(const Call &C, bool Stores) {
  const Values Arguments = argumentValues(C);
  const size_t Pointer = !Stores;
  sync(SyncKind::Lanes, C.Node);
  if (Arguments.size() >= 3 && !Model.IsExact &&
      C.Arguments[Pointer]->getType()->isPointerType()) {
    const int64_t Element =
        Layout.sizeOf(C.Arguments[Pointer]->getType()->getPointeeType());
    const Value *Lane = readRegister({Kind::Register, Op::LaneId}, C.Node);
    auto By = [&](Op Operator, const Value *V, int64_t N) {
      return Graph.binary(Operator, V, Graph.constant(N));
    };
    auto Touch = [&](const Value *Row, const Value *Piece, int64_t Bytes) {
      touch(
          Stores ? AccessKind::Store : AccessKind::Load,
          Graph.binary(
              Op::Add, Arguments[Pointer],
              Graph.binary(Op::Add,
                           By(Op::Mul, Graph.binary(Op::Mul, Row, Arguments[2]),
                              Element),
                           By(Op::Mul, Piece, Bytes))),
          Bytes, C.Node);
    };
    if (Arguments.size() == 3 && Element == 2)
      Touch(By(Op::Rem, Lane, 16), By(Op::Div, Lane, 16), MaxAccessBytes);
    else if (Arguments.size() == 4 && Arguments[3]->isConstant(0))
      Touch(By(Op::Div, Lane, 4), By(Op::Rem, Lane, 4), 2 * Element);
  }
  effect(EffectKind::Other, C.Node, Arguments);
  return Graph.undefined();
}

const Value *Interpreter::callMath(const Call &C, const Builtin &Meaning) {
  const Values Arguments = argumentValues(C);
  Values Inputs;
  for (const auto &[Argument, V] : llvm::zip(C.Arguments, Arguments))
    if (!isOutput(Argument))
      Inputs.push_back(V);
  const bool Real = llvm::any_of(C.Arguments, [](const Expr *E) {
    return E->getType()->isFloatingType();
  });
  const Value *Result =
      work(Real ? WorkKind::Real : WorkKind::Index, Meaning.Number,
           Graph.pure(tagOf(C.Callee), Inputs), C.Node, Meaning.Does,
           Real && C.Callee->getReturnType()->isDoubleType());
  if (Meaning.Operator != Op::Undefined)
    Model.RealOperators[tagOf(C.Callee)] = Meaning.Operator;
  storeOutputs(C, Arguments, Result);
  return returnFrom(C, Result);
}

const Value *Interpreter::callMemory(const Call &C, Kind Is) {
  const size_t Needed = Is == Kind::Load ? 1 : Is >= Kind::Copy ? 3 : 2;
  if (C.Arguments.size() < Needed ||
      !C.Arguments.front()->getType()->isPointerType())
    return callUnknown(C, "from an overload that is not modelled");
  const QualType T = C.Arguments.front()->getType()->getPointeeType();
  const Values Arguments = argumentValues(C);
  const Value *Address = Arguments.front();

  if (Is == Kind::Load) {
    if (!C.Into)
      return load(Address, T, C.Node);
    copy(C.Into, Address, T, C.Node);
    return C.Into;
  }
  if (Is == Kind::Store) {
    store(Address, T, Arguments[1], C.Node);
    return Graph.undefined();
  }
  if (Is == Kind::Atomic) {
    const size_t First = Model.Accesses.size();
    touch(AccessKind::Atomic, Address, Layout.sizeOf(T), C.Node, Arguments[1]);
    for (Access &A : llvm::drop_begin(Model.Accesses, First)) {
      A.Type = T.getTypePtr();
      A.Joinable = T->isIntegerType() && !C.Callee->getName().contains("CAS");
    }
    effect(EffectKind::Other, C.Node, Arguments);
    return returnFrom(C, unknown(Graph.opaque(Variation::Thread), C.Node,
                                 "what an atomic returned", C.Callee));
  }

  const Value *Size = Arguments[2];
  const QualType Pointee =
      C.Arguments.front()->IgnoreParenImpCasts()->getType()->getPointeeType();
  const size_t First = Model.Accesses.size();
  if (!Size->is(Op::Constant) || Size->Imm < 0) {
    effect(EffectKind::Other, C.Node, Arguments);
  } else if (Is == Kind::Copy && !Pointee.isNull() &&
             Layout.sizeOf(Pointee) == Size->Imm) {
    copy(Address, Arguments[1], Pointee, C.Node);
  } else if (Size->Imm) {
    // Its alignment is unknown, so it counts as the widest it could be.
    const Value *Data =
        Is == Kind::Copy
            ? loadBytes(Arguments[1], Size->Imm, Context.CharTy, C.Node)
        : Arguments[1]->isConstant(0) ? Arguments[1]
                                      : Graph.pure(0, Arguments[1]);
    storeBytes(Address, Size->Imm, Context.CharTy, Data, C.Node);
  }
  // nvcc copies byte by byte, whatever the pointers' types.
  for (Access &A : llvm::drop_begin(Model.Accesses, First))
    if (Is == Kind::Copy && A.isIn(Space::Global))
      A.Width = A.RecordAlignment = 1;
  return Address;
}

const Value *Interpreter::callBuiltin(const Call &C, const Builtin &Meaning) {
  switch (Meaning.Is) {
  case Kind::Register:
  case Kind::Clock:
    return readRegister(Meaning, C.Node);
  case Kind::Math:
    return callMath(C, Meaning);
  case Kind::Texture:
    return callTexture(C);
  case Kind::AsyncCopy:
    return callAsyncCopy(C);
  case Kind::Fragment:
    return callFragment(C, Meaning.Number);
  case Kind::Hint:
    for (const Expr *Argument : C.Arguments)
      skip(Argument);
    return Graph.constant(0);
  case Kind::Load:
  case Kind::Store:
  case Kind::Atomic:
  case Kind::Copy:
  case Kind::Fill:
    return callMemory(C, Meaning.Is);
  default:
    break;
  }

  Values Arguments = argumentValues(C);
  if (Meaning.Is == Kind::Aligned && Arguments.size() == 2 &&
      Arguments[1]->is(Op::Constant) && Now.Reachable)
    Model.AlignmentHints.push_back(
        {here(C.Node), Arguments[0], Arguments[1]->Imm});
  if (Meaning.Is == Kind::Identity || Meaning.Is == Kind::Aligned)
    return Arguments.front();
  if (Meaning.Is == Kind::Integer)
    return work(WorkKind::Index, 1,
                exactly(Meaning.Operator, Arguments[0], Arguments[1],
                        C.Callee->getReturnType()),
                C.Node);
  if (Meaning.Is == Kind::MulHigh)
    return work(WorkKind::Index, 1,
                Graph.highProduct(Arguments[0], Arguments[1], Meaning.Number),
                C.Node);

  // An argument by reference is read here, and does not escape.
  for (const auto &[Argument, V] : llvm::zip(C.Arguments, Arguments))
    if (Argument->isGLValue())
      V = isAggregate(Argument->getType())
              ? loadParts(V, Argument)
              : load(V, Argument->getType(), Argument);
  effect(Meaning.Is == Kind::Barrier ? EffectKind::Barrier : EffectKind::Other,
         C.Node, Arguments);
  Model.LanesCooperate |= Meaning.Is != Kind::Barrier;
  const bool FromOneLane =
      Meaning.Is == Kind::Broadcast && Arguments.size() == 4 &&
      Arguments[2]->is(Op::Constant) && Arguments[3]->isConstant(WarpSize);
  const Value *Result =
      Graph.opaque(FromOneLane || Meaning.Is == Kind::Vote ? Variation::Warp
                                                           : Variation::Thread);
  syncAtBuiltin(C, Arguments, Result);
  if (!C.Callee->getReturnType()->isVoidType())
    unknown(Result, C.Node, "from other threads", C.Callee);
  return returnFrom(C, Result);
}

} // namespace warplint
