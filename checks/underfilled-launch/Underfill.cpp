#include "checks/underfilled-launch/Underfill.h"
#include "cost/Time.h"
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

/// The outermost loop with most work, if its trips are known and other blocks
/// could take them.
static const Loop *heaviestLoop(const KernelModel &Model,
                                const Workload &Counts) {
  const std::vector<double> Repeats = Counts.repeats();
  std::vector<double> Weights(Counts.Nests.size());
  for (const Stream &R : Counts.Streams)
    Weights[R.In] += R.Count * Repeats[R.In];
  for (size_t N = Weights.size() - 1; N > 0; --N)
    Weights[Counts.Nests[N].Parent] += Weights[N] +=
        Counts.Nests[N].Work.Issued * Repeats[N];
  if (Weights.size() == 1)
    return nullptr;
  const Nest &Most =
      Counts.Nests[std::max_element(Weights.begin() + 1, Weights.end()) -
                   Weights.begin()];
  const Loop &L = *Most.Source;
  const auto Inside = within(Model.Accesses, L);
  const bool Writes = llvm::any_of(Inside, [](const Access &A) {
    return !A.isLoad() && !A.isIn(Space::Local);
  });
  // Only a reduction's barriers, after the loop, do not tie it to one block.
  const bool Tied = llvm::any_of(Model.Effects, [&](const Effect &E) {
    return E.Kind == EffectKind::Clock ||
           (E.Kind == EffectKind::Barrier && (Writes || E.At.Order < L.End));
  });
  // What a trip stores in one place, the next may read.
  const bool Overwrites = llvm::any_of(Inside, [&](const Access &A) {
    return A.Volatile || !A.Target ||
           (A.Kind == AccessKind::Store && !A.isIn(Space::Local) &&
            !variesIn(A.Address, L));
  });
  const bool Streams = llvm::any_of(Inside, [&](const Access &A) {
    return A.isIn(Space::Global) && variesIn(A.Address, L);
  });
  return !Most.TripsAssumed && !Most.EndsOnData && !Tied && !Overwrites &&
                 Streams && !proveIndependent(L, Model).refusal()
             ? &L
             : nullptr;
}

static llvm::SmallVector<const Loop *, 1>
loopsToSpread(const KernelModel &Model, const Workload &Counts,
              double Capacity) {
  llvm::SmallVector<const Loop *, 1> Loops;
  bool Assumed = false;
  for (const Nest &N : llvm::drop_begin(Counts.Nests))
    if (!N.Parent && stridesByGrid(*N.Source)) {
      Loops.push_back(N.Source);
      Assumed |= N.TripsAssumed;
    }
  if (Loops.empty()) {
    if (const Loop *Heaviest = heaviestLoop(Model, Counts))
      Loops.push_back(Heaviest);
    return Loops;
  }
  // The last step of a reduction has little data, though its size is not known.
  const bool Reduces =
      Counts.Blocks == 1 && llvm::any_of(Model.Effects, [](const Effect &E) {
        return E.Kind == EffectKind::Barrier;
      });
  const bool AlsoLarge = llvm::any_of(Model.Launches, [&](const Launch &Other) {
    return volumeOf(Other.Grid).value_or(Capacity) > Counts.Blocks;
  });
  if (Assumed && (Reduces || AlsoLarge))
    Loops.clear();
  return Loops;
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
  // Blocks that wait for each other must all be resident, so few are meant.
  if (llvm::any_of(Model.Accesses,
                   [](const Access &A) {
                     return A.Volatile && !A.isIn(Space::Shared) &&
                            !A.isIn(Space::Local);
                   }) ||
      llvm::none_of(Model.Launches,
                    [&](const Launch &L) { return IsSmall(L) || IsThin(L); }))
    return Result;
  for (const Configuration &Config : configurations(Model)) {
    const Launch &L = *Config.From;
    if (!IsSmall(L) && !IsThin(L))
      continue;
    const Workload &Counts = workloadOf(Model, Config);
    if (estimateTime(Counts, On).Total < LeastNanoseconds)
      continue;
    if (auto Loops = IsSmall(L) ? loopsToSpread(Model, Counts, Capacity)
                                : decltype(Underfill::Loops)();
        !Loops.empty())
      Result.push_back(
          {Config, std::move(Loops), static_cast<int64_t>(Counts.Blocks)});
    else if (IsThin(L) && Counts.Blocks > 1)
      Result.push_back({Config});
  }
  return Result;
}

} // namespace warplint
