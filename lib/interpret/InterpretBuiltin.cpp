// Intrinsics and inline PTX.

#include "interpret/InlinePtx.h"
#include "interpret/Interpreter.h"

using namespace clang;

namespace warplint {

using Kind = Builtin::Kind;

Interpreter::Values Interpreter::argumentValues(const Call &C) {
  Values Result;
  for (const Expr *Argument : C.Arguments) {
    const Value *V = evaluate(Argument);
    if (!Argument->isPRValue() || !isAggregate(Argument->getType())) {
      Result.push_back(V);
      continue;
    }
    Values Parts;
    for (const Leaf &L : Layout.leaves(Argument->getType()))
      Parts.push_back(
          loadBytes(Graph.offset(V, L.Offset), L.Bytes, L.Type, Argument));
    Result.push_back(Graph.pure(0, Parts));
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
const Value *Interpreter::callMath(const Call &C, unsigned Cost) {
  const Values Arguments = argumentValues(C);
  Values Inputs;
  auto IsOutput = [](const Expr *E) {
    return E->getType()->isPointerType() &&
           !E->getType()->getPointeeType().isConstQualified();
  };
  for (const auto &[Argument, V] : llvm::zip(C.Arguments, Arguments))
    if (!IsOutput(Argument))
      Inputs.push_back(V);
  const bool Real = llvm::any_of(C.Arguments, [](const Expr *E) {
    return E->getType()->isFloatingType();
  });
  const Value *Result = work(Real ? WorkKind::Real : WorkKind::Index, Cost,
                             Graph.pure(tagOf(C.Callee), Inputs), C.Node);
  for (const auto &[Argument, V] : llvm::zip(C.Arguments, Arguments))
    if (IsOutput(Argument))
      store(V, Argument->getType()->getPointeeType(),
            Graph.pure(tagOf(Argument), Result), C.Node);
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
    record(AccessKind::Atomic, here(C.Node), Address, Arguments[1],
           Layout.sizeOf(T), T);
    effect(EffectKind::Other, C.Node, Arguments);
    return returnFrom(C, unknown(Graph.opaque(Variation::Thread), C.Node,
                                 "what an atomic returned", C.Callee));
  }

  const Value *Size = Arguments[2];
  const QualType Pointee =
      C.Arguments.front()->IgnoreParenImpCasts()->getType()->getPointeeType();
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
  return Address;
}

const Value *Interpreter::callBuiltin(const Call &C, const Builtin &Meaning) {
  switch (Meaning.Is) {
  case Kind::Register:
  case Kind::Clock:
    return readRegister(Meaning, C.Node);
  case Kind::Math:
    return callMath(C, Meaning.Number);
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
  if (Meaning.Is == Kind::Identity)
    return Arguments.front();
  if (Meaning.Is == Kind::Integer)
    return work(WorkKind::Index, 1,
                Graph.binary(Meaning.Operator, Arguments[0], Arguments[1]),
                C.Node);
  if (Meaning.Is == Kind::Texture)
    return returnFrom(C, work(WorkKind::Load, 1,
                              unknown(Graph.opaque(Variation::Thread,
                                                   Graph.pure(0, Arguments)),
                                      C.Node, "from a texture", C.Callee),
                              C.Node));

  // An argument by reference is read here, and does not escape.
  for (const auto &[Argument, V] : llvm::zip(C.Arguments, Arguments))
    if (Argument->isGLValue())
      V = load(V, Argument->getType(), Argument);
  effect(Meaning.Is == Kind::Barrier ? EffectKind::Barrier : EffectKind::Other,
         C.Node, Arguments);
  const bool FromOneLane =
      Meaning.Is == Kind::Broadcast && Arguments.size() == 4 &&
      Arguments[2]->is(Op::Constant) && Arguments[3]->isConstant(WarpSize);
  const Value *Result =
      Graph.opaque(FromOneLane || Meaning.Is == Kind::Vote ? Variation::Warp
                                                           : Variation::Thread);
  if (!C.Callee->getReturnType()->isVoidType())
    unknown(Result, C.Node, "from other threads", C.Callee);
  return returnFrom(C, Result);
}

void Interpreter::executeAsm(const GCCAsmStmt &Asm) {
  const std::string Text = Asm.getAsmString();
  const PtxSummary Ptx = summarizePtx(Text);

  Values Outputs, Inputs;
  for (unsigned I = 0; I < Asm.getNumOutputs(); ++I) {
    Outputs.push_back(evaluate(Asm.getOutputExpr(I)));
    if (Asm.isOutputPlusConstraint(I))
      Inputs.push_back(read(Asm.getOutputExpr(I), Outputs.back()));
  }
  for (const Expr *Input : Asm.inputs())
    Inputs.push_back(evaluate(Input));

  if (!Ptx.Instructions) {
    for (const Value *Input : Inputs)
      Model.Sinks.push_back({FalseSinkKind::EmptyAsm, here(&Asm), Input});
    return;
  }

  const Builtin Register =
      Ptx.Register.empty() ? Builtin() : classifyRegister(Ptx.Register);
  if (Register.Is != Kind::None && Outputs.size() == 1) {
    assign(Asm.getOutputExpr(0), Outputs[0], readRegister(Register, &Asm));
    return;
  }

  const Value *Result = nullptr;
  if (Ptx.Arithmetic) {
    Result = work(WorkKind::Real, Ptx.Instructions,
                  Graph.pure(tagOf(&Asm), Inputs), &Asm);
    if (Asm.isVolatile() || Outputs.empty())
      effect(EffectKind::Other, &Asm, Result);
  } else {
    effect(Ptx.Barrier && Outputs.empty() ? EffectKind::Barrier
                                          : EffectKind::Other,
           &Asm, Inputs);
    Result = Graph.opaque(Variation::Thread);
    if (!Outputs.empty())
      unknown(Result, &Asm, "from inline PTX");
  }
  for (const auto &[I, Address] : llvm::enumerate(Outputs))
    assign(Asm.getOutputExpr(I), Address, I ? Graph.pure(I, Result) : Result);
}

} // namespace warplint
