#include "checks/underfilled-launch/Spread.h"
#include "ast/SourceQueries.h"
#include "cost/Workload.h"
#include "model/Atomics.h"
#include "model/Source.h"
#include "rewrite/LaunchSites.h"
#include "rewrite/WorkItems.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace warplint {

constexpr int64_t MaxGridSide = 65535;

/// Every new thread runs the code outside the loop too. So that may only add
/// the loop's sums to memory, each as it is.
static void requireOnlySumsOutside(const Loop &L, const CountedLoop &Counted,
                                   const KernelModel &Model, Proof &Holds) {
  llvm::DenseSet<const Stmt *> Added;
  for (const Access &A : Model.Accesses) {
    if (A.isLoad() || L.contains(A.At) || (A.Target && !A.isIn(Space::Global)))
      continue;
    const auto *Call = dyn_cast<CallExpr>(A.At.Node);
    const auto *Term =
        llvm::is_contained(atomicSumsOf(Model), &A) && A.At.Order >= L.End &&
                Call->getNumArgs() == 2
            ? dyn_cast<DeclRefExpr>(Call->getArg(1)->IgnoreParenImpCasts())
            : nullptr;
    Holds.require(
        Term &&
            Term->getType().getCanonicalType() ==
                Call->getType().getCanonicalType() &&
            llvm::any_of(Counted.totals(),
                         [&](const Total &T) {
                           return T.Variable == Term->getDecl() &&
                                  T.Function.empty();
                         }) &&
            llvm::none_of(Model.Accesses,
                          [&](const Access &Other) {
                            return Other.isLoad() && Other.Target == A.Target;
                          }),
        innermostLocation(A.At), "every new block would write this too");
    Added.insert(Term);
  }
  const SourceManager &Sources =
      Model.Kernel->getASTContext().getSourceManager();
  for (const Total &T : Counted.totals())
    for (const DeclRefExpr *Name :
         usesOf(*T.Variable, *Model.Kernel->getBody()))
      Holds.require(Added.contains(Name) ||
                        Sources.isBeforeInTranslationUnit(
                            Name->getLocation(), Counted.node().getEndLoc()) ||
                        Name->getLocation() == Counted.node().getEndLoc(),
                    Name->getLocation(),
                    "this needs the whole of the loop's result");
}

/// Launches with the same constants have one finding, so they get its edit.
static std::vector<LaunchSite>
withTwins(const LaunchSite &Site, const KernelModel &Model, Proof &Holds) {
  std::vector<LaunchSite> Sites = {Site};
  const ArrayRef<Launch> Written = Model.WrittenLaunches;
  const Launch *Own = llvm::find_if(
      Written, [&](const Launch &L) { return L.Site == &Site.Call; });
  if (Own == Written.end() || llvm::is_contained(Own->Grid, std::nullopt))
    return Sites;
  llvm::SmallDenseSet<SourceLocation> Seen = {Site.Call.getBeginLoc()};
  for (const Launch &L : Written)
    if (L.Site &&
        std::tie(L.Grid, L.Block, L.Arguments) ==
            std::tie(Own->Grid, Own->Block, Own->Arguments) &&
        Seen.insert(L.Site->getBeginLoc()).second)
      if (const std::optional<LaunchSite> Twin = siteOf(L, Model, Holds))
        Sites.push_back(*Twin);
  return Sites;
}

/// Sets one side of a grid whose blocks have \p Threads, so that it fills the
/// GPU.
static void enlargeGrid(const LaunchSite &Site, unsigned Axis, int64_t Threads,
                        Editor &Edits) {
  int64_t Wanted = FillingThreads / Threads;
  for (const unsigned Other : {(Axis + 1) % 3, (Axis + 2) % 3}) {
    const int64_t Side =
        Site.fixedSide(LaunchSite::Grid, Other, Edits.code()).value_or(0);
    // In a grid that is large already, more blocks would only cost time.
    if (!Edits.Holds.require(Side > 0, Site.Call.getBeginLoc(),
                             "another side of its grid is not fixed"))
      return;
    Wanted /= Side;
  }
  std::array<std::string, 3> Sides;
  if (Axis || !Site.isFlat(LaunchSite::Grid, Edits.code()))
    Sides = Site.sides(LaunchSite::Grid, Edits, /*AsFactors=*/false);
  Sides[Axis] = llvm::itostr(Axis ? std::min(Wanted, MaxGridSide) : Wanted);
  Site.setSides(LaunchSite::Grid, Sides, Edits);
}

SharedRepair spreadLoop(const Underfill &U, const KernelModel &Model,
                        UseClassifier &Uses) {
  Editor Edits(Uses.Code);
  Proof &Holds = Edits.Holds;
  const Loop &L = *U.Loops.front();
  auto Finish = [&] {
    return Edits.finishKernel(U.ByGrid ? "launch more blocks"
                                       : "spread the loop over more blocks");
  };
  Holds.require(U.Loops.size() == 1, innermostLocation(U.Loops.back()->At),
                "this loop would have to be spread too");
  const std::vector<IndexUse> Indices = allIndexUses(Model, Uses.Code, Holds);
  requireNoLaneWork(Model, Holds);
  const std::optional<LaunchSite> Site = siteOf(*U.Config.From, Model, Holds);
  if (Holds.refusal())
    return Finish();
  CountedLoop Counted(L, Model, Uses, Edits);
  if (!Holds.refusal())
    requireOnlySumsOutside(L, Counted, Model, Holds);
  if (Holds.refusal())
    return Finish();

  const Workload &Counts = workloadOf(Model, U.Config);
  const auto Trips =
      static_cast<int64_t>(llvm::find_if(Counts.Nests, [&](const Nest &N) {
                             return N.Source == &L;
                           })->Trips);
  // An edited loop must mean the same in the kernel's other launches.
  const std::vector<LaunchSite> Affected =
      U.ByGrid ? withTwins(*Site, Model, Holds)
               : allLaunchSites(Model, Uses.Code, Holds);
  auto IsOne = [&](LaunchSite::Part Of, unsigned Axis) {
    return llvm::all_of(Affected, [&](const LaunchSite &Own) {
      return Own.fixedSide(Of, Axis, Uses.Code) == 1;
    });
  };
  auto Reads = [&](unsigned Axis) {
    return llvm::any_of(Indices, [&](const IndexUse &I) {
      return I.Axis == Axis && (I.Is == Op::BlockIdx || I.Is == Op::GridDim);
    });
  };
  const SourceLocation At = Site->Call.getBeginLoc();
  if (U.ByGrid) {
    const unsigned Axis =
        gridStrideAxis(Counted, Indices, *Model.Kernel, Holds);
    for (const LaunchSite &Own : Affected)
      enlargeGrid(Own, Axis, U.Config.threads(), Edits);
  } else if (Indices.empty() && llvm::all_of(llvm::seq(3U), [&](unsigned Axis) {
               return IsOne(LaunchSite::Grid, Axis) &&
                      IsOne(LaunchSite::Block, Axis);
             })) {
    Counted.deal("blockIdx.x * blockDim.x + threadIdx.x",
                 "gridDim.x * blockDim.x");
    Site->setSides(LaunchSite::Grid,
                   {llvm::itostr(llvm::divideCeil(
                       std::min(Trips, FillingThreads), UsualBlock))},
                   Edits);
    Site->setSides(LaunchSite::Block, {llvm::itostr(UsualBlock)}, Edits);
  } else {
    const unsigned Axis = Reads(1) ? 2 : 1;
    Holds.require(!Reads(Axis) && IsOne(LaunchSite::Grid, Axis), At,
                  "its grid has no free axis");
    const std::string Letter(1, "xyz"[Axis]);
    Counted.deal("blockIdx." + Letter, "gridDim." + Letter);
    std::array<std::string, 3> Sides =
        Site->sides(LaunchSite::Grid, Edits, /*AsFactors=*/false);
    const auto Wanted =
        static_cast<int64_t>(llvm::bit_floor(static_cast<uint64_t>(
            FillingThreads / (U.Blocks * U.Config.threads()))));
    Sides[Axis] = llvm::itostr(std::min({Trips, Wanted, MaxGridSide}));
    Site->setSides(LaunchSite::Grid, Sides, Edits);
  }
  return Finish();
}

} // namespace warplint
