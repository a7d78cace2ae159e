#include "checks/global-accumulator/Accumulators.h"
#include "llvm/ADT/SmallPtrSet.h"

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

static std::optional<Accumulator> describe(const Access &Store,
                                           const KernelModel &Model) {
  const Loop *L = Store.At.InLoop;
  if (!L || !Store.isIn(Space::Global) || Store.Kind != AccessKind::Store ||
      Model.variation(Store.Address) != Variation::Thread ||
      variesIn(Store.Address, *L) || !within(Model.Effects, *L).empty() ||
      !runsEveryIteration(Store.At, *L) || !addsToItself(Store, *L))
    return std::nullopt;

  Accumulator Result{&Store, L};
  for (const Access &Other : within(Model.Accesses, *L)) {
    if (Other.Volatile)
      return std::nullopt;
    if (!Other.isIn(Space::Global) || !Model.isLive(Other))
      continue;
    // In its own buffer, a moving access may really meet the location.
    if (Other.Target == Store.Target && variesIn(Other.Address, *L))
      return std::nullopt;
    if (Other.isLoad() && Other.Target != Store.Target &&
        mayAlias(Store, Other, *L) &&
        !runsInOneIteration(Other.At, *L, Model) && !Result.Aliasing)
      Result.Aliasing = &Other;
  }
  return Result.Aliasing ? std::optional(Result) : std::nullopt;
}

std::vector<Accumulator> findAccumulators(const KernelModel &Model) {
  std::vector<Accumulator> Result;
  for (const Access &A : Model.Accesses)
    if (const std::optional<Accumulator> Found = describe(A, Model))
      Result.push_back(*Found);
  return Result;
}

} // namespace warplint
