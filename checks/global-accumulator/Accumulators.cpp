#include "checks/global-accumulator/Accumulators.h"
#include "model/Atomics.h"
#include "model/Guards.h"
#include "llvm/ADT/SmallPtrSet.h"
#include <set>

namespace warplint {

/// Whether only the loop's own test lies between its start and \p P.
static bool runsEveryIteration(const Point &P, const Loop &L) {
  llvm::SmallPtrSet<const Value *, 8> Tests{L.Continues};
  Tests.insert_range(conjuncts(L.Continues));
  for (const Value *Guard = P.Guard; Guard && Guard != L.At.Guard;
       Guard = Guard->outerGuard())
    if (!Tests.contains(Guard->condition()))
      return false;
  return true;
}

/// As under `if (i == 0)`. The optimiser peels such a trip off the loop.
static bool runsInOneIteration(const Point &P, const Loop &L,
                               const KernelModel &Model) {
  const Value *Test = P.Guard != L.At.Guard ? P.Guard->condition() : nullptr;
  return Test && Test->is(Op::Equal) && variesIn(Test, L) &&
         Model.variation(Test) <= Variation::Grid;
}

static bool addsToItself(const Access &Store, const Loop &L) {
  bool Found = false;
  walk(Store.Data, [&](const Value *V) {
    Found |= V->is(Op::Load) && V->address() == Store.Address &&
             V->Id > L.Counter->Id;
    return !Found && V->Id > L.Counter->Id && !V->is(Op::Load);
  });
  return Found;
}

namespace {

/// What a loop does to global memory, whichever of its stores is asked about.
struct LoopTraffic {
  LoopTraffic(const Loop &L, const KernelModel &Model) {
    std::set<std::pair<const Object *, bool>> Seen;
    for (const Access &A : within(Model.Accesses, L)) {
      HasVolatile |= A.Volatile;
      if (!A.isIn(Space::Global) || !Model.isLive(A))
        continue;
      if (variesIn(A.Address, L))
        Walked.insert(A.Target);
      if (A.isLoad() && !runsInOneIteration(A.At, L, Model) &&
          Seen.emplace(A.Target, A.RestrictedSince < L.At.Order).second)
        Loads.push_back(&A);
    }
  }

  bool HasVolatile = false;
  llvm::SmallPtrSet<const Object *, 4> Walked;
  /// The first of each kind from each buffer.
  std::vector<const Access *> Loads;
};

} // namespace

std::vector<Accumulator> findAccumulators(const KernelModel &Model) {
  std::vector<Accumulator> Result;
  std::map<const Loop *, LoopTraffic> Loops;
  for (const Access &Store : Model.Accesses) {
    const Loop *L = Store.At.InLoop;
    if (!L || !Store.isIn(Space::Global) || Store.Kind != AccessKind::Store ||
        Model.variation(Store.Address) != Variation::Thread ||
        variesIn(Store.Address, *L) || !within(Model.Effects, *L).empty() ||
        !runsEveryIteration(Store.At, *L) || !addsToItself(Store, *L))
      continue;
    const LoopTraffic &Own = Loops.try_emplace(L, *L, Model).first->second;
    const auto Aliasing = llvm::find_if(Own.Loads, [&](const Access *Load) {
      return Load->Target != Store.Target &&
             mayAlias(Store, *Load, L->At.Order);
    });
    // In its own buffer, a moving access may really meet the location.
    if (!Own.HasVolatile && !Own.Walked.contains(Store.Target) &&
        Aliasing != Own.Loads.end())
      Result.push_back({&Store, L, *Aliasing});
  }
  // Those that the lanes share are a matter of contention.
  for (const Access *Sum : atomicSumsOf(Model))
    if (const Loop *L = Sum->At.InLoop;
        L && Sum->isIn(Space::Global) &&
        Model.variation(Sum->Address) == Variation::Thread &&
        !variesIn(Sum->Address, *L) && !runsOnceIn(Sum->At, *L) &&
        llvm::none_of(
            within(Model.Effects, *L),
            [](const Effect &E) { return E.Kind == EffectKind::Barrier; }) &&
        llvm::all_of(within(Model.Accesses, *L), [&](const Access &A) {
          return A.Target != Sum->Target || A.Kind == AccessKind::Atomic;
        }))
      Result.push_back({Sum, L});
  return Result;
}

} // namespace warplint
