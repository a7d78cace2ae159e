#include "checks/non-interleaved-buffer/Rows.h"
#include "prove/Independence.h"

namespace warplint {

Rows::Rows(const KernelModel &Model) : Model(Model) {
  llvm::DenseMap<const Object *, bool> WrittenFirst;
  for (const Access &A : Model.Accesses) {
    Cooperates |= A.isIn(Space::Shared);
    if (A.isIn(Space::Global) && Model.isLive(A) &&
        WrittenFirst.try_emplace(A.Target, A.Kind == AccessKind::Store)
            .first->second &&
        A.isLoad())
      Scratch.insert(A.Target);
  }
}

bool Rows::canShare(const Loop &L) {
  const auto [It, New] = Shareable.try_emplace(&L);
  if (New)
    It->second = !Cooperates && !proveIndependent(L, Model).refusal();
  return It->second;
}

bool isConsecutive(const StridedAccess &S) {
  const Access &A = *S.MemOp;
  return A.Kind != AccessKind::Atomic && !S.RowFromData &&
         (S.Walk ? S.Walk == A.At.InLoop &&
                       (S.Step == A.Bytes || S.UsedBytes == S.stride())
                 : S.UsedBytes == S.stride());
}

} // namespace warplint
