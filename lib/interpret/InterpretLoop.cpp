// Loops: finding what they carry between iterations, and what they leave.

#include "interpret/Interpreter.h"
#include "model/Limits.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace warplint {

/// Forgets what was recorded since it was made.
class Interpreter::Checkpoint {
public:
  explicit Checkpoint(Interpreter &Owner) : Owner(Owner), Saved(Owner.Now) {
    forEachList([this](const auto &List) { Sizes.push_back(List.size()); });
  }

  void restore() {
    Owner.Now = Saved;
    const size_t *Size = Sizes.begin();
    forEachList([&](auto &List) { List.resize(*Size++); });
  }

private:
  template <typename Visitor> void forEachList(Visitor Visit) {
    KernelModel &M = Owner.Model;
    std::apply([&](auto &...List) { (Visit(List), ...); },
               std::tie(M.Loops, M.Accesses, M.Works, M.Conversions, M.Effects,
                        M.Syncs, M.Statements, M.Assignments, M.Escapes,
                        M.Sinks, M.Narrowings, M.RowIndices, M.AlignmentHints,
                        M.Unknowns, M.ExternalCalls, M.Skipped, M.Overridden,
                        Owner.Jumps));
  }

  Interpreter &Owner;
  Flow Saved;
  SmallVector<size_t, 12> Sizes;
};

void Interpreter::executeLoopStmt(const Stmt &S,
                                  std::optional<int64_t> Pragma) {
  const size_t Depth = Scope.size();
  LoopParts Parts;
  Parts.Node = &S;
  const Stmt *Element = nullptr, *Body = nullptr;
  if (const auto *For = dyn_cast<ForStmt>(&S)) {
    execute(For->getInit());
    Parts.Variable = For->getConditionVariableDeclStmt();
    Parts.Condition = For->getCond();
    Parts.Increment = For->getInc();
    Body = For->getBody();
  } else if (const auto *While = dyn_cast<WhileStmt>(&S)) {
    Parts.Variable = While->getConditionVariableDeclStmt();
    Parts.Condition = While->getCond();
    Body = While->getBody();
  } else if (const auto *Do = dyn_cast<DoStmt>(&S)) {
    Parts.Condition = Do->getCond();
    Body = Do->getBody();
  } else {
    const auto &Range = cast<CXXForRangeStmt>(S);
    for (const Stmt *Setup :
         std::array<const Stmt *, 4>{Range.getInit(), Range.getRangeStmt(),
                                     Range.getBeginStmt(), Range.getEndStmt()})
      execute(Setup);
    Parts.Condition = Range.getCond();
    Parts.Increment = Range.getInc();
    Element = Range.getLoopVarStmt();
    Body = Range.getBody();
    if (!Parts.Condition)
      fail("the range of one of its loops does not compile");
  }

  auto RunBody = [&] {
    execute(Element);
    execute(Body);
  };
  Parts.Body = RunBody;
  executeLoop(Parts, Pragma);
  leaveScope(Depth, &S);
}

const Value *Interpreter::loopCondition(const LoopParts &Parts) {
  execute(Parts.Variable);
  return Parts.Condition ? condition(Parts.Condition) : Graph.constant(1);
}

/// Tries the loop's header alone. Returns whether the body can run at all, and
/// notes what the increment changes, which saves a pass over the body.
bool Interpreter::probeLoop(const LoopParts &Parts, LoopInfo &Info) {
  if (isa<DoStmt>(Parts.Node))
    return true;
  Checkpoint Start(*this);
  const LocalMemory::State Before = Now.Memory;
  const size_t Depth = Scope.size();
  const bool Runs = !loopCondition(Parts)->isConstant(0);
  if (Runs && Info.Carried.empty())
    execute(Parts.Increment);
  leaveScope(Depth, Parts.Node);
  if (!Runs)
    return false;
  Info.Carried.insert_range(Memory.changes(Before, Now.Memory));
  Start.restore();
  return true;
}

/// Runs one iteration. Leaves the back edge in Now, and the exits in Jumps.
void Interpreter::iterate(const LoopParts &Parts, const Loop &L) {
  const size_t Depth = Scope.size(), FirstJump = Jumps.size();
  const Target Exit{&L, Depth};
  auto Test = [&] {
    if (Now.Reachable)
      branch(loopCondition(Parts), [] {}, [&] { jump(Exit, Parts.Node); });
  };

  if (Parts.Label) {
    Parts.Body();
    jump(Exit, Parts.Node);
    land(Parts.Label, FirstJump);
  } else {
    if (!L.TestsLast)
      Test();
    const llvm::SaveAndRestore Break(Active.Break, Exit);
    const llvm::SaveAndRestore Continue(Active.Continue,
                                        Target{Parts.Node, Scope.size()});
    Parts.Body();
    leaveScope(Active.Continue.Scope, Parts.Node);
    land(Parts.Node, FirstJump);
    execute(Parts.Increment);
    if (L.TestsLast)
      Test();
  }
  leaveScope(Depth, Parts.Node);
}

/// What \p V adds to \p Phi, if it is a sum with Phi as one term.
static const Value *stepOf(const Value *V, const Value &Phi, ValueGraph &Graph,
                           unsigned Depth = 0) {
  if (V == &Phi)
    return Graph.constant(0);
  if (V->Id < Phi.Id || Depth > 8 || (!V->is(Op::Add) && !V->is(Op::Sub)))
    return nullptr;
  if (const Value *Left = stepOf(V->lhs(), Phi, Graph, Depth + 1))
    return Graph.binary(V->Kind, Left, V->rhs());
  const Value *Right = V->is(Op::Add) && !V->Base
                           ? stepOf(V->rhs(), Phi, Graph, Depth + 1)
                           : nullptr;
  return Right ? Graph.binary(Op::Add, V->lhs(), Right) : nullptr;
}

void Interpreter::closePhi(Value &Phi, const Value *Next) {
  Phi.setNext(Next);
  if (const Value *Step = stepOf(Next, Phi, Graph);
      Step && !variesIn(Step, *Phi.InLoop))
    Phi.setStep(Step);
  if (Next->Forks || Next->Base != Phi.Base) {
    Graph.lose(Phi.initial());
    Graph.lose(Next);
  }
}

void Interpreter::executeLoop(const LoopParts &Parts,
                              std::optional<int64_t> Pragma) {
  const llvm::SaveAndRestore Deeper(LoopDepth, LoopDepth + 1);
  if (LoopDepth > limits::LoopDepth)
    fail("its loops nest more than " + Twine(limits::LoopDepth) + " deep");
  LoopInfo &Info = Loops[{Active.In, Parts.Node}];
  if (!Info.Model)
    Info.Model = &Model.LoopStorage.emplace_back();
  Loop &L = *Info.Model;
  L.Pragma = Pragma;
  L.TestsLast = isa<DoStmt, LabelStmt>(Parts.Node);

  if (!probeLoop(Parts, Info)) {
    skip(Parts.Node);
    return;
  }

  // 'do ... while (0)' and its kin: with no back edge, there is no loop.
  const Flow Entry = Now;
  const size_t FirstJump = Jumps.size();
  Checkpoint Start(*this);
  if (Info.Carried.empty()) {
    iterate(Parts, L);
    if (!Now.Reachable) {
      land(&L, FirstJump);
      if (Jumps.size() == FirstJump)
        Now.Guard = Entry.Guard;
      return;
    }
    Info.Carried.insert_range(Memory.changes(Entry.Memory, Now.Memory));
    Start.restore();
  }

  SmallVector<std::pair<LocalMemory::Cell, Value *>> Phis;
  while (Failure.empty()) {
    const size_t Known = Info.Carried.size() + Graph.lostObjects();
    L.At = here(Parts.Node);
    Model.Loops.push_back(&L);
    Value *Counter = Graph.fresh(Op::Counter);
    Counter->InLoop = &L;
    L.Counter = Counter;

    Phis.clear();
    for (const LocalMemory::Cell C : Info.Carried) {
      const Value *Init = Memory.get(Entry.Memory, C);
      Value *Phi = Graph.fresh(Op::Phi, 0, Init);
      Phi->InLoop = &L;
      const Object *Pointee = Init->Base ? Init->Base->Owner : nullptr;
      if (Pointee && !(Pointee->Lost && Pointee->In == Space::Local))
        Phi->Base = Init->Base;
      name(Phi, Memory.owner(C));
      Memory.set(Now.Memory, C, Phi);
      Phis.emplace_back(C, Phi);
    }

    const LocalMemory::State Head = Now.Memory;
    {
      const llvm::SaveAndRestore<const Loop *> Inside(InLoop, &L);
      iterate(Parts, L);
    }
    L.End = ++Order;
    L.Continues = Now.Reachable ? conditionSince(Now.Guard, Entry.Guard)
                                : Graph.constant(0);
    for (const auto &[C, Phi] : Phis)
      closePhi(*Phi, Now.Reachable ? Memory.get(Now.Memory, C) : Phi);
    if (Now.Reachable)
      Info.Carried.insert_range(Memory.changes(Head, Now.Memory));
    if (Known == Info.Carried.size() + Graph.lostObjects()) {
      leaveLoop(L, Entry, FirstJump);
      return;
    }
    Start.restore();
  }
}

// Outside the loop, a value means the one that its last iteration gave.
void Interpreter::leaveLoop(const Loop &L, const Flow &Entry,
                            size_t FirstJump) {
  // Jumps to one place are joined here, while their guards are still exact.
  SmallVector<Jump> Exits;
  while (Jumps.size() > FirstJump && Failure.empty()) {
    const void *Key = Jumps[FirstJump].Key;
    Now.Reachable = false;
    land(Key, FirstJump);
    Exits.push_back({Key, Now});
  }

  Now.Reachable = false;
  const Value *Leaves = nullptr;
  for (Jump &Exit : Exits) {
    Flow &F = Exit.From;
    for (const LocalMemory::Cell C : Memory.changes(Entry.Memory, F.Memory))
      Memory.set(F.Memory, C, Graph.afterLoop(Memory.get(F.Memory, C), L));
    // With two exits, one condition is the other's opposite.
    Leaves = Exits.size() == 2 && Leaves
                 ? Graph.negate(Leaves)
                 : Graph.truth(Graph.afterLoop(
                       conditionSince(F.Guard, Entry.Guard), L));
    F.Guard =
        Exits.size() == 1 ? Entry.Guard : Graph.guard(Entry.Guard, Leaves);
    if (Exit.Key == &L)
      Now = F;
    else
      Jumps.push_back(Exit);
  }
}

} // namespace warplint
