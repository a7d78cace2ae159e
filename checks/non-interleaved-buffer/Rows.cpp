#include "checks/non-interleaved-buffer/Rows.h"
#include "prove/Independence.h"

namespace warplint {

Rows::Rows(const KernelModel &Model) {
  llvm::DenseMap<const Object *, bool> WrittenFirst;
  llvm::SmallPtrSet<const Object *, 4> ReadBack;
  for (const Access &A : Model.Accesses) {
    Cooperates |= A.isIn(Space::Shared);
    if (!A.isIn(Space::Global) || !Model.isLive(A))
      continue;
    if (WrittenFirst.try_emplace(A.Target, A.Kind == AccessKind::Store)
            .first->second &&
        A.isLoad())
      ReadBack.insert(A.Target);
    for (const Object *Buffer : ReadBack)
      if (!A.isLoad() && Buffer != A.Target)
        Scratch.insert(Buffer);
  }
  llvm::SmallPtrSet<const Loop *, 4> Seen;
  for (const StridedAccess &S : stridesOf(Model))
    if (S.Walk && !Cooperates && Seen.insert(S.Walk).second)
      if (const Proof Apart = proveIndependent(*S.Walk, Model);
          !Apart.refusal()) {
        Shareable.insert(S.Walk);
        Reduces |= llvm::is_contained(Apart.assumptions(), ReordersReduction);
      }
  llvm::SmallPtrSet<const Loop *, 4> Long;
  for (const StridedAccess &S : stridesOf(Model))
    if (S.Is == StridedAccess::Shape::Slice && Shareable.contains(S.Walk) &&
        isLongEnoughForWarp(*S.Walk))
      Long.insert(S.Walk);
  for (const Loop *L : Model.Loops)
    if (Long.contains(L) && llvm::none_of(Long, [&](auto *Other) {
          return L->contains(Other->At);
        }))
      Walks.push_back(L);
}

static Rows findRows(const KernelModel &Model) { return Rows(Model); }

const Rows &rowsOf(const KernelModel &Model) {
  return Model.analysis<findRows>();
}

bool isConsecutive(const StridedAccess &S) {
  const Access &A = *S.MemOp;
  return A.Kind != AccessKind::Atomic && !S.RowFromData &&
         (S.Walk ? S.Walk == A.At.InLoop &&
                       (S.Step == A.Bytes || S.UsedBytes == S.stride())
                 : S.UsedBytes == S.stride());
}

} // namespace warplint
