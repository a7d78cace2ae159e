// ptxas replaces a run-time index by a select for each element that it may
// mean, unless all of those would take longer than the whole kernel does with
// the array in memory.

#include "cost/Selects.h"
#include "cost/Unrolling.h"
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

/// The time of the selects over that of the kernel without them.
double slowdown(const Object &Array, llvm::ArrayRef<const Access *> All,
                llvm::ArrayRef<RunTimeIndex> Indices, const Weights &Kernel) {
  double Selects = 0, InMemory = Kernel.time();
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
  return Selects / InMemory;
}

} // namespace

bool mayStayInRegisters(const Object &Array, llvm::ArrayRef<const Access *> All,
                        llvm::ArrayRef<RunTimeIndex> Indices,
                        const Weights &Kernel) {
  int64_t Length = 0;
  bool IsTable = true;
  for (const RunTimeIndex &Index : Indices) {
    if (!isSelectable(Array, Index) && !mayBePacked(Array, Index))
      return false;
    Length = std::max(Length, lengthFor(Array, Index));
    IsTable &= Index.MemOp->isLoad() && !Index.Rolled;
  }
  if (Length > (IsTable ? fitted().MiddleTable : MaxSelectLength))
    return false;
  const double Ratio = slowdown(Array, All, Indices, Kernel);
  if (IsTable && Length > fitted().ShortTable && Ratio < fitted().TableShare)
    return false;
  return Ratio <=
         (Indices.size() == 1 ? fitted().MarginOfOneAccess : fitted().Margin);
}

} // namespace warplint
