// ptxas replaces a run-time index by a select for each element that it may
// mean, unless all of those would take longer than the whole kernel does with
// the array in memory.

#include "nvcc/Selects.h"
#include "nvcc/Unrolling.h"
#include "target/Fitted.h"
#include "target/Gpu.h"
#include "target/Nvcc.h"
#include "clang/AST/Decl.h"
#include "llvm/ADT/DenseSet.h"
#include <numeric>

namespace warplint {
namespace {

bool isPlain(const Object &Array) {
  return Array.Variable->getType()->isArrayType();
}

int64_t lengthFor(const Object &Array, const RunTimeIndex &Index) {
  return Array.Whole.Bytes / std::max<int64_t>(Index.MemOp->Width, 1);
}

/// Selects are for words, and for the halves of a record.
bool isSelectable(const Object &Array, const RunTimeIndex &Index) {
  const int64_t Width = Index.MemOp->Width;
  return Width == RegisterBytes || (Width == 2 && !isPlain(Array));
}

/// Whether nvcc may pack a few narrow elements into words, which are.
bool mayBePacked(const Object &Array, const RunTimeIndex &Index) {
  const int64_t Width = Index.MemOp->Width, Length = lengthFor(Array, Index);
  const Loop *L = Index.Rolled;
  return Width < RegisterBytes && isPlain(Array) &&
         ((Width == 2 && (Length == 3 || Length == 5)) ||
          (L && L->MaxTrips && L->Pragma > 1 && Length <= 8));
}

bool wraps(const Value *Index) {
  bool Found = false;
  walk(Index, [&](const Value *V) {
    Found |= V->is(Op::Rem) || V->is(Op::And);
    return !Found && !V->is(Op::Phi);
  });
  return Found;
}

/// The elements that an index may mean, on average. Where bodies are joined,
/// ptxas knows the low bits of each one's counter, if the array is aligned.
double candidates(const Object &Array, const RunTimeIndex &Index,
                  const Weights &Kernel) {
  const int64_t Length = lengthFor(Array, Index);
  const Value *Address = Index.MemOp->Address;
  if (!Index.Rolled || !isPlain(Array) || Kernel.isData(Address))
    return static_cast<double>(Length);
  const Weights::Bodies B = Kernel.bodies(*Index.Rolled);
  const int64_t Widest = wraps(Address) ? 2 : 4;
  const int64_t Stride = std::gcd(std::gcd(Length, B.Joined), Widest);
  return static_cast<double>(Length * (B.main() + B.Remainder * Stride)) /
         static_cast<double>(B.all() * Stride);
}

/// The time of the selects, and that of the accesses to memory instead.
std::pair<double, double> timesOf(const Object &Array,
                                  llvm::ArrayRef<const Access *> All,
                                  llvm::ArrayRef<RunTimeIndex> Indices,
                                  const Weights &Kernel) {
  double Selects = 0, InMemory = 0;
  llvm::DenseSet<const Access *> RunTime;
  llvm::DenseSet<const Loop *> Indexing;
  for (const RunTimeIndex &Index : Indices) {
    const Access &A = *Index.MemOp;
    RunTime.insert(&A);
    for (const Loop *L = A.At.InLoop; L; L = L->At.InLoop)
      Indexing.insert(L);
    if (!isSelectable(Array, Index))
      continue;
    if (Index.Compared) {
      const double Weight = Kernel.of(Index.Rolled->At);
      InMemory +=
          Weight * (fitted().IndexedLoadTime + fitted().IndexedStoreTime);
      Selects += Weight * fitted().ComparedTime *
                 static_cast<double>(lengthFor(Array, Index) - 2);
      continue;
    }
    const double Weight = Kernel.of(A.At, A.isLoad() ? A.Data : nullptr);
    InMemory += Weight * (A.isLoad() ? fitted().IndexedLoadTime
                                     : fitted().IndexedStoreTime);
    Selects +=
        Weight *
        (A.isLoad() ? fitted().SelectLoadTime : fitted().SelectStoreTime) *
        candidates(Array, Index, Kernel);
  }

  for (const Access *A : All) {
    if (!A->isLoad() || RunTime.contains(A) || Kernel.isGuarded(A->At))
      continue;
    // It moves out of the loops that have no run-time index.
    Point Hoisted = A->At;
    double Copies = 1;
    for (const Loop *&L = Hoisted.InLoop;
         L && (L->unrolled() || !Indexing.contains(L)); L = L->At.InLoop)
      if (L->unrolled() && Kernel.varies(A->Address, *L))
        Copies *= static_cast<double>(unrolledTrips(*L));
    InMemory += Copies * Kernel.of(Hoisted) * fitted().ConstantLoadTime;
  }
  return {Selects, InMemory};
}

} // namespace

void SelectChoice::add(const Object &Array, llvm::ArrayRef<const Access *> All,
                       llvm::ArrayRef<RunTimeIndex> Indices) {
  Candidate C;
  for (const RunTimeIndex &Index : Indices) {
    if (!isSelectable(Array, Index) && !mayBePacked(Array, Index))
      return;
    C.Length = std::max(C.Length, lengthFor(Array, Index));
    C.IsTable &= Index.MemOp->isLoad() && !Index.Rolled;
  }
  if (C.Length > (C.IsTable ? fitted().MiddleTable : MaxSelectLength))
    return;
  C.HasOneIndex = Indices.size() == 1;
  C.IsConstant =
      C.IsTable && llvm::all_of(All, [&](const Access *A) {
        return A->isLoad() || (!A->At.InLoop &&
                               Model.variation(A->Data) == Variation::Constant);
      });
  Candidates[&Array] = C;
  const auto [OwnSelects, OwnMemory] = timesOf(Array, All, Indices, Kernel);
  Selects += OwnSelects;
  InMemory += OwnMemory;
}

Placement SelectChoice::placementOf(const Object &Array) const {
  const auto It = Candidates.find(&Array);
  if (It == Candidates.end())
    return Placement::Memory;
  const Candidate &C = It->second;
  // Its selects choose among immediates.
  if (C.IsConstant && C.Length <= MaxImmediateTable)
    return Placement::Registers;
  const double Ratio = Selects / InMemory;
  if ((C.IsTable && C.Length > fitted().ShortTable &&
       Ratio < fitted().TableShare) ||
      Ratio > (C.HasOneIndex ? fitted().MarginOfOneAccess : fitted().Margin))
    return Placement::Memory;
  return C.Length >= MinDoubtfulLength ? Placement::Either
                                       : Placement::Registers;
}

} // namespace warplint
