#include "cost/Regrouping.h"
#include "cost/Streams.h"
#include "target/TimeModel.h"

namespace warplint {

using By = Extent::By;

static void spreadRowOverLanes(Stream &R, const Workload &Counts,
                               const llvm::SmallDenseSet<unsigned> &Shared) {
  // A block now has as many rows as it has warps.
  Extent Rows = R.Extents.front();
  for (Extent &E : R.Extents)
    E.Along = E.Along == By::Fields ? By::Fields : By::Blocks;
  const double InBlock = std::min(Counts.warps(), Rows.Count);
  R.Extents.front().Stride *= InBlock;
  R.Extents.front().Count /= InBlock;
  Rows.Along = By::Warps;
  Rows.Count = InBlock;

  Extent Lanes{By::Lanes};
  unsigned N = R.In;
  for (Extent &Step : R.Steps) {
    if (Shared.contains(N) && Lanes.Count == 1) {
      Lanes = {By::Lanes, Step.Stride, std::min<double>(Step.Count, WarpSize),
               Step.StrideAssumed};
      Step.Stride *= WarpSize;
      Step.Count = std::ceil(Step.Count / WarpSize);
    }
    N = Counts.Nests[N].Parent;
  }
  R.Each = evenSpread(static_cast<int64_t>(Lanes.Stride),
                      static_cast<int64_t>(R.Width),
                      static_cast<unsigned>(Lanes.Count));
  R.Extents.insert(R.Extents.begin(), {Lanes, Rows});
}

void giveRowsToWarps(Workload &Counts, llvm::ArrayRef<const Loop *> Loops) {
  if (std::exchange(Counts.WarpPerRow, true))
    return;
  llvm::SmallDenseSet<unsigned> Shared;
  for (const Loop *L : Loops)
    Shared.insert(Counts.nestOf(L));
  for (const Loop *L : Loops)
    for (const Loop *Outer = L->At.InLoop; Outer; Outer = Outer->At.InLoop)
      Shared.erase(Counts.nestOf(Outer));
  for (Stream &R : Counts.Streams)
    if (R.To == Space::Global && !R.Gathers)
      spreadRowOverLanes(R, Counts, Shared);
  for (const unsigned N : Shared) {
    Nest &Row = Counts.Nests[N];
    Row.Trips = std::ceil(Row.Trips / WarpSize);
    // They add their sums in five steps.
    const double Steps = llvm::Log2_32(WarpSize);
    Counts.Nests[Row.Parent].Shuffles += Steps;
    Counts.Nests[Row.Parent].Work.Issued += ReductionStepIssue * Steps;
  }
  Counts.Blocks *= WarpSize;
}

static bool hasExtents(const Stream &R) {
  return R.To == Space::Global && !R.Gathers;
}

/// How many blocks fit into one of \p Threads.
static double blocksInOne(const Workload &Counts, double Threads) {
  return std::max(
      std::floor(std::min({Threads / Counts.Threads, Counts.Blocks,
                           MaxStaticSharedBytes / (Counts.SharedBytes + 1)})),
      1.0);
}

/// So many neighbouring blocks become one.
static void joinBlocks(Workload &Counts, double Joined) {
  for (Stream &R : Counts.Streams)
    if (Extent *Across = R.firstAcrossBlocks()) {
      Extent Within = *Across;
      Within.Along = By::Warps;
      Within.Count = std::min(Joined, Across->Count);
      Across->Stride *= Within.Count;
      Across->Count = std::ceil(Across->Count / Within.Count);
      R.Extents.push_back(Within);
    }
  Counts.Blocks = std::ceil(Counts.Blocks / Joined);
  Counts.Threads *= Joined;
  Counts.SharedBytes *= Joined;
}

void fillBlocks(Workload &Counts) {
  if (Counts.Threads >= WarpSize)
    return;
  const double Joined = blocksInOne(Counts, AdvisedBlockThreads);
  const double InWarp = std::min(Joined, std::floor(WarpSize / Counts.Threads));
  for (Stream &R : Counts.Streams)
    if (const Extent *Across = R.firstAcrossBlocks()) {
      R.Each = rowSpread(
          static_cast<unsigned>(Counts.Threads),
          Counts.Threads > 1 ? static_cast<int64_t>(R.Extents.front().Stride)
                             : 0,
          static_cast<int64_t>(Across->Stride), static_cast<int64_t>(R.Width));
    } else if (R.Gathers) {
      R.Each.Lines *= InWarp;
      R.Each.Sectors *= InWarp;
    }
  joinBlocks(Counts, Joined);
}

void widenBlocks(Workload &Counts, double Width) {
  joinBlocks(Counts, blocksInOne(Counts, std::min<double>(Counts.Threads /
                                                              Width * WarpSize,
                                                          MaxBlockThreads)));
}

void spreadLoops(Workload &Counts, llvm::ArrayRef<const Loop *> Loops,
                 double MostThreads) {
  if (Counts.Threads < WarpSize && !Counts.WarpPerRow) {
    const double Rows = Counts.Blocks * Counts.Threads;
    giveRowsToWarps(Counts, Loops);
    Counts.Blocks = Rows;
    Counts.Threads = WarpSize;
  }
  llvm::SmallDenseSet<unsigned> Shared;
  double Most = 1;
  for (const Loop *L : Loops)
    Most = std::max(Most,
                    Counts.Nests[*Shared.insert(Counts.nestOf(L)).first].Trips);
  const double Ways = std::floor(
      std::clamp(MostThreads / (Counts.Blocks * Counts.Threads), 1.0, Most));
  for (Stream &R : Counts.Streams) {
    if (!hasExtents(R) || R.Steps.empty() ||
        llvm::none_of(Shared,
                      [&](unsigned N) { return Counts.encloses(N, R.In); }))
      continue;
    Extent &Step = R.Steps.back();
    Extent Across = Step;
    Across.Along = By::Blocks;
    Across.Count = std::min(Ways, Step.Count);
    R.Extents.push_back(Across);
    Step.Stride *= Across.Count;
    Step.Count /= Across.Count;
  }
  for (const unsigned N : Shared)
    Counts.Nests[N].Trips = std::max(Counts.Nests[N].Trips / Ways, 1.0);
  Counts.Blocks *= Ways;
}

void coarsen(Workload &Counts, double Elements) {
  for (Nest &N : Counts.Nests) {
    const Mix Once = N.Work;
    N.Work.add(Once, Elements - 1);
    N.Work.Issued -= N.Indexing * (Elements - 1);
  }
  for (WideOperation &W : Counts.Wide)
    W.Count *= Elements;
  // A grid-stride loop makes fewer trips; otherwise the grid shrinks.
  const bool Loops =
      Counts.Nests.size() > 1 && Counts.Nests[1].Trips >= Elements;
  (Loops ? Counts.Nests[1].Trips : Counts.Blocks) =
      std::ceil((Loops ? Counts.Nests[1].Trips : Counts.Blocks) / Elements);
  for (Stream &R : Counts.Streams) {
    if (!hasExtents(R) || R.Extents.front().Stride == 0)
      continue;
    R.Width *= Elements;
    R.Bytes *= Elements;
    R.Each = evenSpread(static_cast<int64_t>(R.Width),
                        static_cast<int64_t>(R.Width));
    bool Shrunk = false;
    for (Extent &E : llvm::concat<Extent>(R.Extents, R.Steps)) {
      E.Stride *= Elements;
      if (E.Along == (Loops ? By::Loop : By::Blocks) &&
          !std::exchange(Shrunk, true))
        E.Count /= Elements;
    }
  }
}

} // namespace warplint
