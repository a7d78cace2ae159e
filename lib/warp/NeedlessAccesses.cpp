#include "warp/NeedlessAccesses.h"
#include "warp/Unrolled.h"
#include "llvm/ADT/DenseSet.h"

namespace warplint {

using AccessSet = llvm::DenseSet<const Access *>;

namespace {
/// Writes, by the run-time part of their address. Those that share it with a
/// load are told from it by their constant offsets.
class Writes {
public:
  void add(const void *Base, unsigned Order) {
    if (std::exchange(LastBase, Base) != Base)
      BeforeThose = Last;
    Last = Order;
  }
  /// The Order of the last one that may lie anywhere from \p Base.
  unsigned lastBeside(const void *Base) const {
    return Base == LastBase ? BeforeThose : Last;
  }

private:
  const void *LastBase = nullptr;
  unsigned Last = 0, BeforeThose = 0;
};
} // namespace

static AccessSet findRepeatedLoads(const KernelModel &Model) {
  AccessSet Repeated;
  Algebra Math(Model);
  auto FixedPart = [&](const Access &A) {
    return Math.expand(A.Address).constantTerm();
  };
  struct Earlier {
    const Access *By;
    const Point *At;
  };
  std::map<Polynomial::TermList, std::map<int64_t, Earlier>> Held;
  // Any write may change a buffer, but for one behind a __restrict__ pointer.
  Writes Written;
  llvm::DenseMap<const Object *, Writes> Stored;
  unsigned Fenced = 0;
  const auto *Next = Model.Effects.data(), *End = Next + Model.Effects.size();
  for (const Access &A : Model.Accesses) {
    if (!A.isIn(Space::Global) || !Model.isLive(A))
      continue;
    for (; Next != End && Next->At.Order < A.At.Order; ++Next)
      Fenced = std::max(Fenced, Next->At.Order);
    const Unrolled U(A, Math.expand(A.Address));
    auto &Known = Held[U.Base.terms()];
    auto IsHeld = [&](int64_t Offset) {
      const auto It = Known.find(Offset);
      if (It == Known.end())
        return false;
      const auto [By, At] = It->second;
      const bool Apart = A.Target->Unaliased || A.RestrictedSince < At->Order;
      const Value *Guard = U.At->Guard;
      while (Guard && Guard != At->Guard)
        Guard = Guard->outerGuard();
      return By->At.Order >=
                 std::max(Fenced, (Apart ? Stored.lookup(A.Target) : Written)
                                      .lastBeside(&Known)) &&
             (Apart || By->At.InLoop == A.At.InLoop) &&
             At->InLoop == U.At->InLoop && Guard == At->Guard &&
             By->Bytes == A.Bytes &&
             (By->At.InLoop != A.At.InLoop || FixedPart(*By) == FixedPart(A));
    };
    if (A.isLoad() && !A.Volatile && llvm::all_of(U.Offsets, IsHeld))
      Repeated.insert(&A);
    else
      for (const int64_t Offset : U.Offsets)
        Known.insert_or_assign(Offset, Earlier{&A, U.At});
    if (!A.isLoad()) {
      Written.add(&Known, A.At.Order);
      Stored[A.Target].add(&Known, A.At.Order);
    }
  }
  return Repeated;
}

bool isRepeatedLoad(const Access &A, const KernelModel &Model) {
  return A.isLoad() && Model.analysis<findRepeatedLoads>().contains(&A);
}

bool isOverwrittenStore(const Access &A, const KernelModel &Model) {
  constexpr size_t MaxDistance = 16;
  if (A.Kind != AccessKind::Store || A.Volatile || !A.isIn(Space::Global))
    return false;
  for (const Access &Next : llvm::ArrayRef(Model.Accesses)
                                .drop_front(&A - Model.Accesses.data() + 1)
                                .take_front(MaxDistance)) {
    if (Next.Target && !Next.isIn(Space::Global))
      continue;
    if (!Next.Target || Next.Volatile || Next.Kind == AccessKind::Atomic ||
        Next.At.Guard != A.At.Guard || Next.At.InLoop != A.At.InLoop)
      return false;
    const bool IsSame = Next.Address == A.Address && Next.Bytes == A.Bytes;
    if (IsSame && !Next.isLoad())
      return between(Model.Effects, A.At.Order, Next.At.Order).empty();
    // A load of the same place takes the value from its register.
    if (!IsSame && Next.isLoad() &&
        (Next.Target == A.Target || mayAlias(A, Next, A.At.Order)))
      return false;
  }
  return false;
}

} // namespace warplint
