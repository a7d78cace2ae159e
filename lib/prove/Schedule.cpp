#include "prove/Schedule.h"

namespace warplint {

/// A run does not follow what is kept in local arrays.
static bool isEvaluated(const Value *V) {
  return !V->is(Op::Opaque) && !V->is(Op::Update) && !V->is(Op::Element);
}

Schedule::Schedule(const KernelModel &Model,
                   llvm::ArrayRef<const Access *> Watched, bool WithBarriers,
                   bool WithData)
    : Model(Model), WithData(WithData), Slots(Model.Graph.values().size()) {
  Bodies[nullptr];
  for (const Access &A : Model.Accesses)
    if (!A.isLoad())
      Written.insert(A.Target);
  for (const Access *A : Watched) {
    add({A});
    need(A->Address);
    if (WithData && A->Kind == AccessKind::Store)
      need(A->Data);
  }
  for (const Sync &S : Model.Syncs)
    if (S.Kind == SyncKind::Trap ||
        (WithBarriers && S.Kind < SyncKind::Fence)) {
      add({nullptr, &S});
      need(S.Mask);
    }

  while (!Pending.empty()) {
    const Value *V = Pending.back();
    Pending.pop_back();
    if (V->is(Op::Phi))
      enter(V->InLoop).Phis.push_back(V);
    else if (V->is(Op::AfterLoop))
      enter(V->InLoop).Results.push_back(V);
    if (isEvaluated(V))
      for (const Value *Operand : V->operands())
        need(Operand);
  }
  for (Body &B : llvm::make_second_range(Bodies))
    llvm::sort(B.Events, [](const Event &X, const Event &Y) {
      return X.at().Order < Y.at().Order;
    });
  findHomes();
}

void Schedule::need(const Value *V) {
  if (!V || Slots[V->Id])
    return;
  Slots[V->Id] = Homes.size();
  Homes.push_back(nullptr);
  Pending.push_back(V);
}

Schedule::Body &Schedule::enter(const Loop *L) {
  const auto [It, New] = Bodies.try_emplace(L);
  if (New) {
    add({nullptr, nullptr, L});
    need(L->Continues);
    need(L->Counter);
  }
  return It->second;
}

void Schedule::add(const Event &E) {
  enter(E.at().InLoop).Events.push_back(E);
  need(E.at().Guard);
  const SyncKind Waits = E.Waits ? E.Waits->Kind : SyncKind::Fence;
  for (const Loop *L = E.at().InLoop; L; L = L->At.InLoop) {
    Body &Around = enter(L);
    Around.HasBarrier |= Waits == SyncKind::Block;
    Around.HasWarpSync |= Waits == SyncKind::Warp || Waits == SyncKind::Lanes;
    Around.HasStore |= E.Touches && !E.Touches->isLoad();
  }
}

bool Schedule::isWritten(const Value *Load) const {
  const Region *In = Load->address()->Base;
  return !In || In->Owner->In == Space::Shared || Written.contains(In->Owner);
}

void Schedule::findHomes() {
  for (const Access &A : Model.Accesses)
    if (A.isLoad() && A.Data->is(Op::Load) && needs(A.Data) &&
        isWritten(A.Data))
      Homes[slotOf(A.Data)] = A.At.InLoop;
  for (const Sync &S : Model.Syncs)
    if (needs(S.Result))
      Homes[slotOf(S.Result)] = S.At.InLoop;

  for (const Value *V : Model.Graph.values()) {
    if (!needs(V) || !isEvaluated(V))
      continue;
    const Loop *&Home = Homes[slotOf(V)];
    if (V->InLoop) {
      Home = V->is(Op::AfterLoop) ? V->InLoop->At.InLoop : V->InLoop;
      continue;
    }
    for (const Value *Operand : V->operands())
      if (const Loop *Other = Operand ? homeOf(Operand) : nullptr;
          Other && (!Home || Other->At.Order > Home->At.Order))
        Home = Other;
  }
}

bool dependsOn(const Value *V, llvm::function_ref<bool(const Value *)> Is) {
  bool Found = false;
  walk(V, [&](const Value *Part) {
    Found = Found || Is(Part);
    return !Found && !Part->is(Op::Load);
  });
  return Found;
}

} // namespace warplint
