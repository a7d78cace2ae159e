#include "warp/RareAccesses.h"

namespace warplint {

/// Each lane makes it once in a search, in a trip that its own data picks.
static bool isFirstHit(const StrideCandidate &C, const KernelModel &Model) {
  const Point &At = C.MemOp->At;
  for (const Loop *L = At.InLoop; L; L = L->At.InLoop)
    if (runsOnceIn(At, *L))
      for (const Value *G = At.Guard; G && G != L->At.Guard;
           G = G->outerGuard())
        if (Model.variation(G->condition()) >= Variation::Thread &&
            !C.In->evaluate(G->condition()).Known)
          return true;
  return false;
}

llvm::SmallVector<const Value *, 2> searchTests(const Point &At, const Loop &L,
                                                Warp &In,
                                                const KernelModel &Model) {
  llvm::SmallVector<const Value *, 2> Found;
  llvm::SmallPtrSet<const Value *, 8> Tests;
  walk(L.Continues, [&](const Value *V) {
    return Tests.insert(V).second && V->isCondition();
  });
  for (const Value *G = At.Guard; G && G != L.At.Guard; G = G->outerGuard()) {
    bool Loads = false;
    walk(G->condition(), [&](const Value *V) {
      Loads |= (V->is(Op::Load) || V->is(Op::Element) || V->is(Op::Opaque)) &&
               Model.variation(V) >= Variation::Thread && variesIn(V, L);
      return !Loads && V->Id > L.Counter->Id;
    });
    if (!Loads && !Tests.contains(G->condition()) &&
        variesIn(G->condition(), L) && !In.evaluate(G->condition()).Known)
      llvm::append_range(Found, conjuncts(G->condition()));
  }
  return Found;
}

/// As `if (hit) list[count++] = k`, where each lane has a count of its own.
static bool isAppend(const StrideCandidate &C, const KernelModel &Model) {
  return C.MemOp->Kind == AccessKind::Store &&
         llvm::any_of(C.address().terms(), [&](const auto &Term) {
           const Value *V =
               Term.first.size() == 1 ? C.Math->atom(Term.first[0]) : nullptr;
           return V && V->is(Op::Phi) && !V->step() &&
                  V->InLoop == C.MemOp->At.InLoop &&
                  V->initial()->isConstant(0) && V->next()->is(Op::Select) &&
                  Model.variation(V->next()->condition()) >= Variation::Thread;
         });
}

bool isPickedByData(const StrideCandidate &C, const KernelModel &Model) {
  return (C.Walk && !searchTests(C.MemOp->At, *C.Walk, *C.In, Model).empty()) ||
         isFirstHit(C, Model) || isAppend(C, Model);
}

bool isTail(const StrideCandidate &C, const KernelModel &Model) {
  const Access &A = *C.MemOp;
  for (const Value *G = A.At.Guard; G; G = G->outerGuard()) {
    const Value *Test = G->condition();
    if (const Lanes &Holds = C.In->evaluate(Test);
        !Holds.Assumed || !Holds.uniform() || Holds.Values[0] ||
        Model.variation(Test) != Variation::Thread)
      continue;
    if (llvm::any_of(Model.Accesses, [&](const Access &Wide) {
          return Wide.Target == A.Target && Wide.Width > A.Width &&
                 Wide.At.Guard && Wide.At.Guard != G &&
                 Wide.At.Guard->outerGuard() == G->outerGuard();
        }))
      return true;
  }
  return false;
}

} // namespace warplint
