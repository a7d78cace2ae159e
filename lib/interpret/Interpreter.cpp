// The interpreter's bookkeeping, and how paths fork and join.

#include "interpret/Interpreter.h"
#include "model/Limits.h"

using namespace clang;

namespace warplint {

Interpreter::Interpreter(KernelModel &Model, FunctionIndex &Functions,
                         TypeLayout &Layout, const Summaries &Others)
    : Model(Model), Graph(Model.Graph), Functions(Functions), Layout(Layout),
      Others(Others), Bodies(*Model.Kernel),
      Context(Model.Kernel->getASTContext()), Memory(Graph) {}

Interpreter::Step::Step(Interpreter &Owner) : Owner(Owner) {
  if (++Owner.Nesting > limits::Nesting)
    Owner.fail("it nests more than " + Twine(limits::Nesting) + " levels deep");
  if (++Owner.Steps >
          (Owner.Model.IsFunction ? limits::FunctionSteps : limits::Steps) ||
      Owner.Memory.exhausted() || Owner.Graph.values().size() > limits::Values)
    Owner.fail("it is too large once its calls are inlined");
}

llvm::Error Interpreter::run() {
  const FunctionInfo &Info = Functions[*Model.Kernel];
  if (!Info.Definition)
    return llvm::createStringError(
        Info.Problem.empty() ? "its body does not compile" : Info.Problem);

  InlinedCall &Root = Model.Calls.emplace_back();
  Root.Function = Info.Definition;
  Root.InLibrary = Info.InSystemHeader;
  Active.In = &Root;
  Active.Info = &Info;
  Active.Return = {&Root, 0};
  for (const ParmVarDecl *Parameter : Info.Definition->parameters())
    bindKernelParameter(*Parameter);
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Info.Definition);
      Method && Method->isInstance()) {
    Value *This = Graph.fresh(Op::Argument, argumentSlot(ThisParameter, 0));
    pointIntoBuffer(*This, This, "this", Method->getThisType());
    Root.This = This;
  }
  const QualType Returns = Info.Definition->getReturnType();
  if (!Returns->isVoidType())
    Active.Result = declare(&Root, Returns, &Root).Address;
  execute(Info.Definition->getBody());
  if (Active.Result) {
    land(&Root, 0);
    if (!isAggregate(Returns))
      Model.Result = load(Active.Result, Returns, Info.Definition->getBody());
    effect(EffectKind::Other, Info.Definition->getBody(),
           Model.Result ? Model.Result : Active.Result);
  }
  return Failure.empty() ? llvm::Error::success()
                         : llvm::createStringError(Failure);
}

void Interpreter::bindKernelParameter(const ParmVarDecl &Parameter) {
  const Object &Storage = declareVariable(Parameter, Active.In);
  const bool Scalar = !isAggregate(Parameter.getType());
  for (const Leaf &L : Layout.leaves(Parameter.getType())) {
    Value *V =
        Graph.fresh(Op::Argument,
                    argumentSlot(Parameter.getFunctionScopeIndex(), L.Offset));
    Model.Names[V] = Bodies.nameOf(Parameter, L, Layout);
    pointIntoBuffer(*V, V, Model.Names[V].Text,
                    Scalar ? Parameter.getType() : L.Type);
    if (V->Base)
      V->Base->Owner->Slot = V->Imm;
    // nvcc ignores `__restrict__` on a member.
    if (V->Base && Scalar)
      V->Base->Owner->Unaliased =
          Parameter.getType().isRestrictQualified() ||
          (Model.RestrictsParameters && !Model.IsFunction);
    Memory.write(Now.Memory, Graph.offset(Storage.Address, L.Offset), L.Bytes,
                 V);
  }
}

void Interpreter::fail(const Twine &Reason) {
  if (Failure.empty())
    Failure = Reason.str();
}

Point Interpreter::here(const Stmt *Node) {
  return {Node, Active.In, InLoop, Now.Guard, ++Order};
}

const Value *Interpreter::work(WorkKind Kind, unsigned Cost,
                               const Value *Result, const Stmt *Node,
                               Arithmetic Does, bool Wide) {
  if (!Result->is(Op::Constant) && Now.Reachable)
    Model.Works.push_back({Kind, Cost, here(Node), Result, Does, Wide});
  return Result;
}

void Interpreter::effect(EffectKind Kind, const Stmt *Node,
                         ArrayRef<const Value *> Inputs, const Value *Result) {
  // What is given a pointer to shared memory may store anywhere in it.
  if (Model.IsExact && llvm::any_of(Inputs, [](const Value *V) {
        return V->Forks || (V->Base && V->Base->Owner->In == Space::Shared);
      }))
    touch(AccessKind::Store, Graph.opaque(Variation::Unknown), 1, Node);
  if (Now.Reachable)
    Model.Effects.push_back({Kind, here(Node), Graph.pure(0, Inputs), Result});
}

const Value *Interpreter::unknown(const Value *V, const Stmt *Node,
                                  StringRef Reason,
                                  const FunctionDecl *Callee) {
  if (Now.Reachable)
    Model.Unknowns.push_back({here(Node), V, Reason, Callee});
  return V;
}

void Interpreter::skip(const Stmt *Node) {
  Model.Skipped.push_back(here(Node));
}

Interpreter::Flow Interpreter::assuming(Flow F, const Value *Condition) {
  if (Condition->is(Op::Constant))
    F.Reachable &= Condition->Imm != 0;
  else
    F.Guard = Graph.guard(F.Guard, Condition);
  return F;
}

static int64_t depthOf(const Value *Guard) { return Guard ? Guard->Imm : 0; }

const Value *Interpreter::conditionSince(const Value *Guard,
                                         const Value *Outer) {
  const Value *Result = Graph.constant(1);
  for (; depthOf(Guard) > depthOf(Outer); Guard = Guard->outerGuard())
    Result = Graph.binary(Op::LogicalAnd, Guard->condition(), Result);
  return Result;
}

Interpreter::Flow Interpreter::join(const Flow &A, const Flow &B) {
  if (!A.Reachable || !B.Reachable)
    return A.Reachable ? A : B;

  const Value *Common = A.Guard;
  for (const Value *Other = B.Guard; Common != Other;) {
    const Value *&Deeper = depthOf(Common) > depthOf(Other) ? Common : Other;
    Deeper = Deeper->outerGuard();
  }
  const Value *IfA = conditionSince(A.Guard, Common);
  const Value *IfB = conditionSince(B.Guard, Common);
  const Value *NotB = Graph.negate(IfB);

  // Two flows under one guard differ by a condition that was not kept.
  const Value *Chooses = A.Guard != Common ? IfA
                         : B.Guard != Common
                             ? NotB
                             : Graph.truth(Graph.opaque(Variation::Unknown));
  const Flow Result{Memory.join(Chooses, A.Memory, B.Memory), Common};
  return IfA == NotB ? Result
                     : assuming(Result, Graph.binary(Op::LogicalOr, IfA, IfB));
}

void Interpreter::branch(const Value *Condition,
                         llvm::function_ref<void()> Then,
                         llvm::function_ref<void()> Else) {
  const Flow Entry = Now;
  Now = assuming(Entry, Condition);
  Then();
  const Flow AfterThen = Now;
  Now = assuming(Entry, Graph.negate(Condition));
  Else();
  Now = join(AfterThen, Now);
}

void Interpreter::jump(const Target &To, const Stmt *Node) {
  destroyDownTo(To.Scope, Node);
  if (Now.Reachable)
    Jumps.push_back({To.Key, Now});
  Now.Reachable = false;
}

// Later jumps are joined first: their guards then cancel pair by pair.
void Interpreter::land(const void *Key, size_t FirstJump) {
  for (size_t I = Jumps.size(); I-- > FirstJump && Step(*this);)
    if (Jumps[I].Key == Key) {
      Now = join(Jumps[I].From, Now);
      Jumps.erase(Jumps.begin() + I);
    }
}

void Interpreter::destroyDownTo(size_t Depth, const Stmt *Node) {
  for (size_t I = Scope.size(); I-- > Depth && Now.Reachable;)
    if (const Scoped S = Scope[I]; S.Destructor)
      invoke({S.Destructor, Node, S.Storage->Address, {}, nullptr});
}

void Interpreter::leaveScope(size_t Depth, const Stmt *Node) {
  destroyDownTo(Depth, Node);
  for (; Scope.size() > Depth; Scope.pop_back())
    Scope.back().Storage->Alive = false;
}

} // namespace warplint
