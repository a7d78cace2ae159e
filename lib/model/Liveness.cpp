#include "model/Liveness.h"

namespace warplint {

/// Whether an access stays whatever becomes of the data.
static bool isEffect(const Access &A) {
  if (A.isIn(Space::Local))
    return false;
  if (A.Volatile || A.Kind == AccessKind::Atomic)
    return true;
  return !A.isLoad() && (!A.isIn(Space::Shared) || A.Target->Lost);
}

Liveness::Liveness(const KernelModel &Model)
    : Assignments(Model.Assignments), Values(Model.Graph.values().size()),
      Observed(Model.Objects.size()) {
  for (const Access &A : Model.Accesses)
    if (A.isIn(Space::Shared) && !A.isLoad())
      SharedStores[A.Target].push_back(&A);

  for (const Access &A : Model.Accesses)
    if (isEffect(A))
      push(A);
  for (const Effect &E : Model.Effects) {
    push(E.Input);
    push(E.At);
  }
  for (const Assignment &A : Model.Assignments)
    if (A.Target->Lost) {
      push(A.Data);
      push(A.At);
    }
  propagate();
}

bool Liveness::isLive(const Access &A) const {
  if (isEffect(A))
    return true;
  return A.isIn(Space::Shared) && !A.isLoad() ? Observed[A.Target->Id]
                                              : isLive(A.Data);
}

void Liveness::keep(const Value *V) {
  push(V);
  propagate();
}

void Liveness::keep(const Object &O) {
  push(O);
  propagate();
}

void Liveness::push(const Value *V) {
  if (V && !Values[V->Id]) {
    Values.set(V->Id);
    Pending.push_back(V);
  }
}

void Liveness::push(const Point &P) {
  push(P.Guard);
  for (const Loop *L = P.InLoop; L && Running.insert(L).second;
       L = L->At.InLoop)
    push(L->Continues);
}

void Liveness::push(const Access &A) {
  push(A.Address);
  push(A.Data);
  push(A.At);
}

void Liveness::push(const Object &O) {
  if (Observed[O.Id])
    return;
  Observed.set(O.Id);
  if (O.In == Space::Local)
    pushAssigned(O);
  for (const Access *A : SharedStores.lookup(&O))
    push(*A);
  for (const Object *Pointee : O.Pointees)
    push(*Pointee);
}

void Liveness::pushAssigned(const Object &O) {
  if (Latest.empty()) {
    Latest.resize(Observed.size());
    for (const Assignment &A : Assignments)
      Earlier.push_back(std::exchange(Latest[A.Target->Id], &A));
  }
  for (const Assignment *A = Latest[O.Id]; A;
       A = Earlier[A - Assignments.data()]) {
    push(A->Data);
    push(A->At.Guard);
  }
}

void Liveness::propagate() {
  while (!Pending.empty()) {
    const Value *V = Pending.back();
    Pending.pop_back();
    for (const Value *Operand : V->operands())
      push(Operand);
    if (const Region *From = V->is(Op::Load) ? V->address()->Base : nullptr;
        From && From->Owner->In == Space::Shared)
      push(*From->Owner);
  }
}

} // namespace warplint
