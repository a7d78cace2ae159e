#include "prove/BugSearch.h"
#include "prove/SharedMemory.h"

namespace warplint {

/// For one run. Following the data to confirm a race may take more.
constexpr int64_t SharedRunWork = 8'000'000, PrivateRunWork = 2'000'000,
                  DataFactor = 4;
/// Those that aim at code which the earlier ones did not reach.
constexpr unsigned MaxAimedRuns = 3;

bool hasSync(llvm::ArrayRef<Sync> Among, SyncKind Kind) {
  return llvm::any_of(Among, [&](const Sync &S) { return S.Kind == Kind; });
}

bool threadsCooperate(const KernelModel &Model) {
  return llvm::any_of(Model.Accesses,
                      [](const Access &A) { return A.isIn(Space::Shared); }) ||
         hasSync(Model.Syncs, SyncKind::Block);
}

static std::vector<const Access *> boundedAccesses(const KernelModel &Model,
                                                   const BlockSetup &Setup) {
  std::vector<const Access *> Result;
  for (const Access &A : Model.Accesses) {
    if (!A.Target || A.isIn(Space::Shared) || !Model.isLive(A))
      continue;
    const auto [Core, Offset] = splitOffset(A.Address);
    const int64_t Begin = A.Address->Base->Begin + Offset;
    if (const std::optional<int64_t> Extent = extentOf(*A.Target, Setup);
        Extent &&
        !(Core->is(Op::Address) && Begin >= 0 && Begin <= *Extent - A.Bytes))
      Result.push_back(&A);
  }
  return Result;
}

bool mayOverrun(const KernelModel &Model, const BlockSetup &Setup) {
  return !boundedAccesses(Model, Setup).empty();
}

/// Whether \p L waits for a flag in shared memory, or for a lock.
static bool spins(const Loop &L, const KernelModel &Model) {
  if (hasSync(within(Model.Syncs, L), SyncKind::Block))
    return false;
  return llvm::any_of(within(Model.Accesses, L), [&](const Access &A) {
    const bool Atomic = A.Kind == AccessKind::Atomic;
    if (Atomic ? !A.Data->is(Op::Constant)
               : !A.isLoad() || !A.Volatile || A.isIn(Space::Global))
      return false;
    return dependsOn(L.Continues, [&](const Value *V) {
      return V == A.Data ? !Atomic : V->is(Op::Opaque) && V->Id > L.Counter->Id;
    });
  });
}

llvm::StringRef obstacleToRuns(const KernelModel &Model) {
  if (hasSync(Model.Syncs, SyncKind::Unknown))
    return "it may synchronise in a way that is not modelled";
  if (llvm::any_of(Model.Loops,
                   [&](const Loop *L) { return spins(*L, Model); }))
    return "its threads wait on a flag or a lock";
  return "";
}

namespace {

class Search {
public:
  Search(const KernelModel &Model, const BlockSetup &Setup, int64_t &Work)
      : Model(Model), First(Setup), Later(Setup), Work(Work) {
    for (const size_t Axis : {0, 1, 2})
      Later.Index[Axis] = Setup.Grid[Axis]
                              ? std::optional(*Setup.Grid[Axis] - 1)
                              : std::nullopt;
  }

  Witnesses run() {
    if (threadsCooperate(Model))
      searchShared();
    searchOthers();
    const bool Obstructed = !obstacleToRuns(Model).empty();
    if (Obstructed)
      Found.Divergences.clear();
    // Threads that are out of step race everywhere.
    if (Obstructed || !Found.Divergences.empty())
      Found.Races.clear();
    return std::move(Found);
  }

private:
  struct Attempt {
    const BlockSetup *Setup = nullptr;
    const Point *Aim = nullptr;
    bool Ragged = false;
  };

  Witnesses runShared(const Schedule &Plan, const Attempt &How) {
    Witnesses Seen;
    BlockEvaluator Values(Plan, *How.Setup);
    Values.Ragged = How.Ragged;
    SharedMemory Memory(Values, Seen);
    BlockRun Run(Values, Memory,
                 SharedRunWork * (Plan.WithData ? DataFactor : 1));
    if (How.Aim)
      Run.aimAt(*How.Aim);
    Run.run();
    Reached.insert_range(Run.reached());
    Work += Values.Work;
    if (Run.isOver() && How.Setup == &First && !How.Aim && !How.Ragged)
      Found.Unfinished = Run.trapped()
                             ? "an assertion fails in the block that was tried"
                             : "it is too long to run to its end";
    if (How.Ragged || Run.trapped()) {
      Seen.Races.clear();
      Seen.Overruns.clear();
    }
    if (Run.trapped())
      Seen.Divergences.clear();
    return Seen;
  }

  void attempt(const Schedule &Plan, const Attempt &How) {
    if (runShared(Plan, How).empty())
      return;
    const Witnesses Seen = runShared(Schedule(Model, Shared, true, true), How);
    llvm::append_range(Found.Races, Seen.Races);
    llvm::append_range(Found.Divergences, Seen.Divergences);
    llvm::append_range(Found.Overruns, Seen.Overruns);
  }

  void searchShared() {
    std::vector<const Point *> Points;
    for (const Access &A : Model.Accesses)
      if ((!A.Target || A.isIn(Space::Shared)) && Model.isLive(A)) {
        Shared.push_back(&A);
        if (A.Target)
          Points.push_back(&A.At);
      }
    bool Guarded = false;
    for (const Sync &S : Model.Syncs)
      if (S.Kind == SyncKind::Block) {
        Points.push_back(&S.At);
        Guarded |= S.At.Guard && dependsOn(S.At.Guard, [](const Value *V) {
                     return V->is(Op::ThreadIdx);
                   });
      }
    llvm::sort(Points, [](const Point *A, const Point *B) {
      return A->Order > B->Order;
    });

    const Schedule Plan(Model, Shared, true, false);
    attempt(Plan, {&First});
    if (Guarded)
      attempt(Plan, {&First, nullptr, /*Ragged=*/true});
    if (Guarded && Later.Index != First.Index)
      attempt(Plan, {&Later});
    llvm::DenseSet<const Value *> Tried;
    for (const Point *P : Points)
      if (!Reached.contains(P->Order) && Tried.size() < MaxAimedRuns &&
          Tried.insert(P->Guard).second)
        attempt(Plan, {Tried.size() % 2 ? &Later : &First, P});
  }

  void searchOthers() {
    const std::vector<const Access *> Watched = boundedAccesses(Model, First);
    if (Watched.empty())
      return;
    const Schedule Plan(Model, Watched, false, false);
    const bool GridMatters = llvm::any_of(
        Watched, [](const Access *A) { return !A->isIn(Space::Local); });
    for (const BlockSetup *Setup : {&First, &Later}) {
      std::vector<Overrun> Seen;
      BlockEvaluator Values(Plan, *Setup);
      Overruns Bounds(Values, Seen);
      BlockRun Run(Values, Bounds, PrivateRunWork);
      Run.run();
      Work += Values.Work;
      if (!Run.trapped())
        llvm::append_range(Found.Overruns, Seen);
      if (!GridMatters || Later.Index == First.Index)
        break;
    }
  }

  const KernelModel &Model;
  /// The first block, and the last or any other.
  BlockSetup First, Later;
  int64_t &Work;
  std::vector<const Access *> Shared;
  llvm::DenseSet<unsigned> Reached;
  Witnesses Found;
};

} // namespace

Witnesses searchForBugs(const KernelModel &Model, const BlockSetup &Setup,
                        int64_t &Work) {
  return Search(Model, Setup, Work).run();
}

} // namespace warplint
