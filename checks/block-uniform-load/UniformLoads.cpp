#include "checks/block-uniform-load/UniformLoads.h"
#include "cost/Frequencies.h"
#include "model/Algebra.h"
#include "model/Guards.h"
#include "warp/WarpCost.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"

namespace warplint {
namespace {

/// A loop this short is a few loads in a row, such as the axes of a point.
constexpr int64_t MaxFoldedTrips = 4;

bool isFolded(const Loop &L) {
  return L.unrolled() && L.MaxTrips.value_or(0) <= MaxFoldedTrips;
}

class Finder {
public:
  explicit Finder(const KernelModel &Model) : Model(Model), Math(Model) {}

  bool isUniform(const Access &A) const {
    return A.isIn(Space::Global) && A.isLoad() && !A.Volatile &&
           Model.isLive(A) && Model.variation(A.Address) <= Variation::Block;
  }

  UniformLoad describe(const Access &A) {
    const Loop *L = A.At.InLoop;
    while (L && isFolded(*L))
      L = L->At.InLoop;
    if (!L || precedesExit(A.At, *L))
      return {&A};

    UniformLoad Load = profile(*L);
    Load.MemOp = &A;
    if (!variesIn(A.Address, *L)) {
      for (const Access *Store : llvm::make_second_range(Stores[L]))
        if (!Load.Aliasing && mayAlias(A, *Store, L->At.Order)) {
          Load.Aliasing = Store;
          Load.Is = UniformLoad::Form::Reload;
        }
    } else if (isSweep(A, *L)) {
      Load.Is = UniformLoad::Form::Sweep;
    }
    return Load.Is == UniformLoad::Form::Single ? UniformLoad{&A} : Load;
  }

private:
  int64_t costOf(const Work &W) const {
    const bool Divides =
        (W.Result->is(Op::Div) || W.Result->is(Op::Rem)) &&
        Model.variation(W.Result->rhs()) != Variation::Constant;
    return Divides ? sizeOf(Arithmetic::IntegerDivision) : W.Cost;
  }

  /// Whether a tile could be loaded ahead: the loop takes even steps, through
  /// data that it does not change, and is no search that the block ends early.
  bool isSweep(const Access &A, const Loop &L) {
    if (Math.expand(A.Address).coefficientOf(*L.Counter).terms().empty())
      return false;
    bool Searches = false;
    if (Model.variation(L.Continues) <= Variation::Block)
      walk(L.Continues, [&](const Value *V) {
        Searches |= V == A.Data;
        return V->Id >= L.Counter->Id;
      });
    return !Searches &&
           llvm::none_of(within(Model.Accesses, L), [&](const Access &Other) {
             return Other.Target == A.Target && !Other.isLoad();
           });
  }

  static int64_t copiesIn(const Point &P, const Loop &L) {
    int64_t Copies = 1;
    for (const Loop *Inner = P.InLoop; Inner != &L; Inner = Inner->At.InLoop)
      Copies = std::min(Copies * Inner->MaxTrips.value_or(MaxFoldedTrips),
                        Interval::Unbounded);
    return Copies;
  }

  /// A launch's constant arguments can make a loop short.
  std::optional<int64_t> tripsInLaunches(const Loop &L) {
    double Most = 0;
    for (const Configuration &Config : configurations(Model)) {
      const auto [Trips, Assumed] =
          Launches.try_emplace(&Config, Model, Config).first->second.trips(L);
      if (Assumed)
        return std::nullopt;
      Most = std::max(Most, Trips);
    }
    return std::min<double>(Most, Interval::Unbounded);
  }

  const UniformLoad &profile(const Loop &L) {
    const auto [It, New] = Profiles.try_emplace(&L);
    UniformLoad &P = It->second;
    if (!New)
      return P;
    P.InLoop = &L;
    P.Trips = L.MaxTrips ? L.MaxTrips : tripsInLaunches(L);
    P.Streams = !within(Model.Effects, L).empty() ||
                llvm::any_of(Model.Loops, [&](const Loop *Inner) {
                  return Inner->At.InLoop == &L && !Inner->unrolled();
                });

    llvm::DenseSet<const Value *> Counted;
    for (const Access &A : within(Model.Accesses, L)) {
      if (!Model.isLive(A))
        continue;
      if (isUniform(A)) {
        if (Counted.insert(A.Address).second)
          P.Loads += copiesIn(A.At, L);
      } else if (A.Target && !A.isIn(Space::Global)) {
        P.Operations += A.isIn(Space::Local) ? 0 : copiesIn(A.At, L);
      } else {
        P.Streams |= variesIn(A.Address, L);
        if (!A.isLoad() && A.Target)
          Stores[&L].try_emplace(A.Target, &A);
      }
    }

    // Uniform index arithmetic runs once a warp, if at all.
    for (const Work &W : within(Model.Works, L)) {
      P.Streams |= W.Kind == WorkKind::Load && W.Result->is(Op::Opaque);
      if (W.Kind != WorkKind::Load && Model.isLive(W.Result) &&
          (W.Kind != WorkKind::Index ||
           Model.variation(W.Result) > Variation::Block) &&
          Counted.insert(W.Result).second)
        P.Operations += costOf(W) * copiesIn(W.At, L);
    }
    return P;
  }

  const KernelModel &Model;
  Algebra Math;
  std::map<const Loop *, UniformLoad> Profiles;
  /// The first that each loop makes to each buffer.
  std::map<const Loop *, llvm::MapVector<const Object *, const Access *>>
      Stores;
  std::map<const Configuration *, Frequencies> Launches;
};

} // namespace

std::vector<UniformLoad> findUniformLoads(const KernelModel &Model) {
  // A kernel that never asks which thread it is expects to have only one.
  if (!llvm::is_contained(Model.UsesThreadAxis, true))
    return {};

  // A load that the threads store back is a race, and no broadcast.
  llvm::DenseSet<const Value *> Stored;
  for (const Access &A : Model.Accesses)
    if (A.Kind == AccessKind::Store && A.isIn(Space::Global))
      Stored.insert(A.Address);
  Finder Loads(Model);
  std::vector<UniformLoad> Result;
  for (const Access &A : Model.Accesses)
    if (Loads.isUniform(A) && !Stored.contains(A.Address) &&
        llvm::any_of(samplesOf(Model),
                     [&](WarpSample &S) { return S.allThreadsReach(A.At); }))
      Result.push_back(Loads.describe(A));
  return Result;
}

} // namespace warplint
