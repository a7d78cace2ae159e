#include "checks/underfilled-launch/Underfill.h"
#include "cost/Time.h"
#include "model/Atomics.h"
#include "prove/Independence.h"

namespace warplint {

/// A grid is far too small with under this share of the threads that a GPU
/// holds.
constexpr double SmallShare = 1.0 / 8;
/// A kernel that is over sooner has little work.
constexpr double LeastNanoseconds = 30'000;

/// Of a grid or block; nothing unless host code fixes it.
static std::optional<double> volumeOf(const Launch::Shape &Sides) {
  double Size = 1;
  for (const std::optional<int64_t> &Side : Sides) {
    if (!Side)
      return std::nullopt;
    Size *= static_cast<double>(*Side);
  }
  return Size;
}

const Value *indexStepOf(const Loop &L) {
  return L.Continues->is(Op::Less) && L.Continues->lhs()->is(Op::Phi)
             ? L.Continues->lhs()->step()
             : nullptr;
}

/// Whether \p L steps by the launch's threads, however that is written.
static bool stepsByThreads(const Loop &L, const Configuration &Config,
                           double Threads) {
  if (stridesByGrid(L))
    return true;
  const Value *By = indexStepOf(L);
  if (!By || Threads == static_cast<double>(Config.threads()))
    return false;
  const Lanes Step = Warp(Config, {}).evaluate(By);
  return Step.Known && !Step.Assumed &&
         static_cast<double>(Step.Values[0]) == Threads;
}

/// Whether \p L fills shared memory for the code after it. Every block would
/// need all of its trips.
static bool stagesForItsBlock(const Loop &L, const KernelModel &Model) {
  return llvm::any_of(within(Model.Accesses, L), [&](const Access &Fill) {
    return Fill.Kind == AccessKind::Store && Fill.isIn(Space::Shared) &&
           variesIn(Fill.Address, L) &&
           llvm::any_of(Model.Accesses, [&](const Access &Use) {
             return Use.isLoad() && Use.Target == Fill.Target &&
                    Use.At.Order >= L.End;
           });
  });
}

/// Whether the trips of an outermost loop are known, and other blocks could
/// take them.
static bool canSpread(const Nest &N, const KernelModel &Model) {
  const Loop &L = *N.Source;
  return !N.TripsAssumed && !N.EndsOnData && !stagesForItsBlock(L, Model) &&
         llvm::any_of(within(Model.Accesses, L),
                      [&](const Access &A) {
                        return A.isIn(Space::Global) && variesIn(A.Address, L);
                      }) &&
         !proveIndependent(L, Model, SharedAmong::Blocks).refusal();
}

static llvm::SmallVector<const Loop *, 1>
loopsToSpread(const KernelModel &Model, const Configuration &Config,
              double Capacity) {
  const Workload &Counts = workloadOf(Model, Config);
  auto Has = [&](EffectKind Kind) {
    return llvm::any_of(Model.Effects,
                        [&](const Effect &E) { return E.Kind == Kind; });
  };
  // The last step of a reduction has little data, though its size is not known.
  const bool MayBeSmall =
      (Counts.Blocks == 1 && Has(EffectKind::Barrier)) ||
      llvm::any_of(Model.Launches, [&](const Launch &Other) {
        return volumeOf(Other.Grid).value_or(Capacity) > Counts.Blocks;
      });
  llvm::SmallVector<const Loop *, 1> ByGrid, Others;
  for (const Nest &N : llvm::drop_begin(Counts.Nests)) {
    if (N.Parent)
      continue;
    if (!stepsByThreads(*N.Source, Config, Counts.Blocks * Counts.Threads)) {
      if (!Has(EffectKind::Clock) && canSpread(N, Model))
        Others.push_back(N.Source);
    } else if (N.TripsAssumed && MayBeSmall) {
      return {};
    } else {
      ByGrid.push_back(N.Source);
    }
  }
  return ByGrid.empty() ? Others : ByGrid;
}

/// Blocks that wait for each other must all be resident, so few are meant. An
/// atomic counts as volatile, but nobody waits by adding to a sum.
static bool blocksMayWait(const KernelModel &Model) {
  return llvm::any_of(Model.Accesses, [&](const Access &A) {
    return A.Volatile && !A.isIn(Space::Shared) && !A.isIn(Space::Local) &&
           !llvm::is_contained(atomicSumsOf(Model), &A);
  });
}

std::vector<Underfill> findUnderfills(const KernelModel &Model, const Gpu &On) {
  const auto Capacity =
      static_cast<double>(On.Multiprocessors * On.ThreadsPerMultiprocessor);
  auto IsSmall = [&](const Launch &L) {
    return volumeOf(L.Grid) &&
           *volumeOf(L.Grid) * volumeOf(L.Block).value_or(MaxBlockThreads) <
               Capacity * SmallShare;
  };
  auto IsThin = [](const Launch &L) {
    return volumeOf(L.Block).value_or(WarpSize) < WarpSize;
  };
  std::vector<Underfill> Result;
  if (blocksMayWait(Model) ||
      llvm::none_of(Model.Launches,
                    [&](const Launch &L) { return IsSmall(L) || IsThin(L); }))
    return Result;
  for (const Configuration &Config : configurations(Model)) {
    const Launch &L = *Config.From;
    if (!IsSmall(L) && !IsThin(L))
      continue;
    const Workload &Counts = workloadOf(Model, Config);
    if ((L.Nanoseconds > 0 ? L.Nanoseconds : estimateTime(Counts, On).Total) <
        LeastNanoseconds)
      continue;
    if (auto Loops = IsSmall(L) ? loopsToSpread(Model, Config, Capacity)
                                : decltype(Underfill::Loops)();
        !Loops.empty())
      Result.push_back({Config, Loops, static_cast<int64_t>(Counts.Blocks),
                        stepsByThreads(*Loops.front(), Config,
                                       Counts.Blocks * Counts.Threads)});
    else if (IsThin(L) && Counts.Blocks > 1)
      Result.push_back({Config});
  }
  return Result;
}

} // namespace warplint
