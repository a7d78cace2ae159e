// Calls of functions that another unit defines.

#include "ast/Instantiations.h"
#include "interpret/Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace warplint {

/// Adds what a summary says to the model, as if it all happened at the call.
class Interpreter::Replay {
public:
  Replay(Interpreter &Owner, const FunctionSummary &Summary,
         const Slots &Arguments, const Stmt *Node, unsigned Depth = 0)
      : Owner(Owner), Graph(Owner.Graph), Summary(Summary),
        Arguments(Arguments), Node(Node), Depth(Depth), Entry(Owner.Now.Guard) {
  }

  /// Returns the result; null if there is none.
  const Value *run() {
    for (const FunctionSummary::Node &N : Summary.Nodes)
      Made.push_back(Step(Owner) ? make(N) : Graph.undefined());
    for (const auto &[Phi, N] : Phis) {
      Phi->setNext(at(N->Operands[1]));
      Phi->setStep(at(N->Operands[2]));
    }
    const llvm::SaveAndRestore Guard(Owner.Now.Guard);
    const llvm::SaveAndRestore Outer(Owner.InLoop);
    for (const FunctionSummary::Event &E : Summary.Events)
      if (Step(Owner))
        play(E);
    return at(Summary.Result);
  }

private:
  using Event = FunctionSummary::Event;

  /// Calls from one unit into the next, which may be recursive.
  static constexpr unsigned MaxDepth = 4;

  const Value *at(int64_t Place) const {
    return Place == FunctionSummary::None ? nullptr : Made[Place];
  }

  Loop &loop(int64_t Place) {
    Loop *&L = Loops[Place];
    return L ? *L : *(L = &Owner.Model.LoopStorage.emplace_back());
  }

  const Value *make(const FunctionSummary::Node &N) {
    const auto Kind = static_cast<Op>(N.Kind);
    const Value *A = at(N.Operands[0]);
    const Value *B = Kind == Op::Phi ? nullptr : at(N.Operands[1]);
    const Value *C = Kind == Op::Phi ? nullptr : at(N.Operands[2]);
    switch (Kind) {
    case Op::ThreadIdx:
    case Op::LaneId:
      return Owner.readRegister(
          {Builtin::Kind::Register, Kind, static_cast<unsigned>(N.Imm)}, Node);
    case Op::Argument:
      return Arguments.count(N.Imm) ? Arguments.at(N.Imm)
                                    : Graph.opaque(Variation::Unknown);
    case Op::Address:
      return variable(Summary.Names[N.Imm]);
    case Op::Opaque:
      return Graph.opaque(static_cast<Variation>(N.Imm));
    case Op::Not:
      return Graph.negate(A);
    case Op::Select:
      return Graph.select(A, B, C);
    case Op::Guard:
      return Graph.guard(A ? A : Entry, B);
    case Op::Counter:
    case Op::Phi:
      return carried(N, A);
    case Op::AfterLoop:
      loop(N.InLoop).Continues = B;
      return Graph.afterLoop(A, loop(N.InLoop));
    case Op::Load:
      return load(N, A);
    case Op::Pure:
      return Graph.pure(tagOf(&N), {A, B ? B : A, C ? C : A});
    default:
      return B ? Graph.binary(Kind, A, B) : Graph.leaf(Kind, N.Imm);
    }
  }

  const Value *variable(const std::string &Name) {
    Object *&O = Owner.Objects[{&Summary, &Name}];
    if (!O)
      (O = &Owner.makeObject(Space::Global, 0))->Name = Name;
    return O->Address;
  }

  const Value *carried(const FunctionSummary::Node &N, const Value *Initial) {
    Value *V = Graph.fresh(static_cast<Op>(N.Kind), 0, Initial);
    V->InLoop = &loop(N.InLoop);
    if (!Initial)
      return loop(N.InLoop).Counter = V;
    V->Base = Initial->Base;
    Phis.emplace_back(V, &N);
    return V;
  }

  const Value *load(const FunctionSummary::Node &N, const Value *Address) {
    const Object *From = Address->Base ? Address->Base->Owner : nullptr;
    if (!From)
      return Graph.opaque(Variation::Unknown);
    // The callee only reads it, so it holds what it did at the call.
    if (From->In == Space::Local)
      return From->Lost ? Graph.opaque(Variation::Unknown)
                        : Owner.Memory.read(Owner.Now.Memory, Address, N.Bytes);
    Value *V = Graph.fresh(Op::Load, 0, Address);
    if (N.IsPointer)
      Owner.pointIntoBuffer(*V, Address, "", Owner.Context.VoidPtrTy);
    return V;
  }

  void play(const Event &E) {
    Owner.Now.Guard = E.Guard == FunctionSummary::None ? Entry : at(E.Guard);
    if (E.Is == Event::EnterLoop) {
      Loop &L = loop(E.Which);
      L.At = Owner.here(Node);
      L.Continues = at(E.Operand);
      L.TestsLast = E.Detail;
      Owner.Model.Loops.push_back(&L);
      Owner.InLoop = &L;
      // Its other work is not in the summary.
      Owner.effect(EffectKind::Other, Node, {});
    } else if (E.Is == Event::LeaveLoop) {
      loop(E.Which).End = ++Owner.Order;
      Owner.InLoop = loop(E.Which).At.InLoop;
    } else if (E.Is == Event::Access) {
      Owner.touch(static_cast<AccessKind>(E.Which), at(E.Operand), E.Detail,
                  Node);
    } else if (E.Is == Event::Argument) {
      Given[E.Which] = at(E.Operand);
    } else {
      const auto Callee = Owner.Others.Functions.find(Summary.Names[E.Which]);
      if (Callee != Owner.Others.Functions.end() && Depth < MaxDepth)
        Replay(Owner, Callee->second, Given, Node, Depth + 1).run();
      Given.clear();
    }
  }

  Interpreter &Owner;
  ValueGraph &Graph;
  const FunctionSummary &Summary;
  const Slots &Arguments;
  const Stmt *Node;
  const unsigned Depth;
  const Value *const Entry;
  std::vector<const Value *> Made;
  std::vector<std::pair<Value *, const FunctionSummary::Node *>> Phis;
  llvm::DenseMap<int64_t, Loop *> Loops;
  Slots Given;
};

const Value *Interpreter::callExternal(const Call &C) {
  ExternalCall Made{{}, C.Callee, {}};
  if (C.This)
    Made.Arguments[argumentSlot(ThisParameter, 0)] = C.This;
  for (const auto &[I, Argument] : llvm::enumerate(C.Arguments)) {
    const Value *V = evaluate(Argument);
    if (!Argument->isPRValue() || !isAggregate(Argument->getType()))
      Made.Arguments[argumentSlot(I, 0)] = V;
    else
      for (const Leaf &L : Layout.leaves(Argument->getType()))
        Made.Arguments[argumentSlot(I, L.Offset)] =
            loadBytes(Graph.offset(V, L.Offset), L.Bytes, L.Type, Argument);
  }

  const auto Summary = Others.Functions.empty()
                           ? Others.Functions.end()
                           : Others.Functions.find(symbolOf(*C.Callee));
  Made.Followed = Summary != Others.Functions.end() && Now.Reachable;
  const Value *Result =
      Made.Followed
          ? Replay(*this, Summary->second, Made.Arguments, C.Node).run()
          : nullptr;

  // It is not inlined, so the compiler loses sight of what it is given.
  const Values Inputs(llvm::make_second_range(Made.Arguments));
  for (const Value *Input : Inputs)
    escape(Input, C.Callee, C.Node);
  effect(EffectKind::Other, C.Node, Inputs);
  syncAtUnseenCall(C);
  Made.At = here(C.Node);
  Model.ExternalCalls.push_back(std::move(Made));
  if (C.Callee->isNoReturn())
    Now.Reachable = false;
  return returnFrom(
      C, Result
             ? Result
             : unknown(Graph.opaque(Variation::Thread), C.Node,
                       "from a function with no body in this unit", C.Callee));
}

} // namespace warplint
