#include "ast/SourceQueries.h"
#include "checks/host-loop-overhead/Overheads.h"
#include "cost/Estimator.h"
#include "engine/KernelCheck.h"
#include "engine/Payoffs.h"
#include "engine/Wording.h"
#include "host/HostValues.h"
#include "target/HostCosts.h"
#include "clang/AST/ASTContext.h"
#include "llvm/ADT/StringExtras.h"

namespace warplint {
namespace {

using namespace clang;

/// A shorter loop is over too soon to matter.
constexpr int64_t MinTrips = 8;
/// A copy of unknown size is taken to have so many.
constexpr double AssumedCopyBytes = AssumedElements * 4;

/// A loop that may be reported once its kernels' times are known.
struct Suspect {
  HostLoop Loop;
  /// The helper that it calls, if that has the overhead.
  std::optional<HostLoop> Helper = std::nullopt;
  const CallExpr *HelperCall = nullptr;
  bool Independent = false, UsesGridY = false;
  /// Of its one launch, and of all trips' as one.
  double Alone = 0, Batched = 0;

  const HostLoop &body() const { return Helper ? *Helper : Loop; }
  double trips() const {
    return Loop.Trips ? static_cast<double>(*Loop.Trips) : AssumedTrips;
  }
};

class HostLoopOverheadCheck : public KernelCheck {
public:
  using KernelCheck::KernelCheck;

private:
  void checkHost(ArrayRef<const FunctionDecl *> Functions,
                 const ParseLog &) override {
    for (const FunctionDecl *Function : Functions)
      if (Function->getBody() && !Function->isDependentContext())
        forEachNode(*Function->getBody(), [&](const Stmt &S) {
          if (isLoop(S))
            consider(HostLoop(S, *Function));
        });
  }

  void consider(const HostLoop &L) {
    if (L.Trips.value_or(MinTrips) < MinTrips)
      return;
    if (const auto Copies = findElementCopies(L); !Copies.empty())
      reportCopies({L}, *Copies.front(), Copies.size());
    if (findRowLaunch(L) || !findTemporaries(L).empty())
      Suspects.push_back({L});
    for (const CallExpr *Call : L.Helpers)
      if (const HostLoop Inside(L, *Call,
                                *Call->getDirectCallee()->getDefinition());
          !L.Irregular.contains(Call) && !isa<CXXOperatorCallExpr>(Call) &&
          !findTemporaries(Inside).empty())
        Suspects.push_back({L, Inside, Call});
  }

  void checkKernel(const KernelModel &Model) override {
    for (Suspect &S : Suspects)
      for (const CUDAKernelCallExpr *Call : S.body().Launches) {
        const FunctionDecl *Callee = Call->getDirectCallee();
        if (!Callee ||
            Callee->getCanonicalDecl() != Model.Kernel->getCanonicalDecl())
          continue;
        const std::vector<Configuration> &Configs = configurations(Model);
        const auto Own = llvm::find_if(Configs, [&](const Configuration &C) {
          return C.From->Location == Call->getBeginLoc();
        });
        Workload Counts =
            workloadOf(Model, Own != Configs.end() ? *Own : Configs.front());
        Times[Call] = {S.Alone = estimateTime(Counts, gpu()).Total,
                       Counts.GridAssumed};
        S.Independent = !S.Helper && !Counts.GridAssumed &&
                        findRowLaunch(S.Loop) &&
                        launchesAreIndependent(S.Loop, Model);
        S.UsesGridY = Own != Configs.end() && Own->From->Grid[1] != 1;
        Counts.Blocks *= S.trips();
        S.Batched = estimateTime(Counts, gpu()).Total;
      }
  }

  void checkCoverage(const Coverage &) override {
    for (const Suspect &S : Suspects)
      if (S.Independent)
        reportLaunches(S);
      else if (const auto Made = findTemporaries(S.body()); !Made.empty())
        reportTemporaries(S, Made);
  }

  SourceLocation inFile(SourceLocation At) const {
    return written().Context.getSourceManager().getFileLoc(At);
  }

  Warning about(const Suspect &S, SourceLocation At) const {
    Warning W;
    W.Function = W.Kernel = &S.body().Function;
    W.Location = W.Identity = inFile(At);
    W.Sites = {W.Location};
    if (S.HelperCall)
      W.note(inFile(S.HelperCall->getBeginLoc()),
             "a loop calls the function here");
    return W;
  }

  /// The loop's times are in nanoseconds.
  void conclude(Warning W, const Suspect &S, Remedy::Kind By,
                std::string Advice, double Overhead, double Work, double After,
                Arguments Assumptions = {}) {
    W.Advised = {
        nameOf(By).str(),
        {{places().locate(S.Loop.Node.getBeginLoc()), std::move(Advice)}},
        {}};
    if (W.Basis.Doubt.empty()) {
      Time Now, Then;
      Now.By[Time::Host] = Overhead;
      Now.By[Time::Launch] = Work;
      Now.Total = Overhead + Work;
      Then.By[Time::Launch] = Then.Total = After;
      if (!S.Loop.Trips)
        Assumptions.push_back(
            formatv("{0:F0} trips of the loop", AssumedTrips));
      Estimate &E = W.Advised.Pays = estimateOf(Now, Then, gpu());
      E.OfHostLoop = true;
      E.Assumptions = std::move(Assumptions);
      W.Runs.PerWarp = std::llround(S.trips());
    }
    report(std::move(W));
  }

  void reportCopies(const Suspect &S, const CallExpr &First, size_t Count) {
    Warning W = about(S, First.getBeginLoc());
    W.Message = "this loop copies one element at a time, and each copy takes "
                "microseconds";
    const double Calls = host_ns::Copy * Count;
    conclude(std::move(W), S, Remedy::Kind::Batch,
             "copy all elements with one call, through an array on the host if "
             "need be",
             Calls * S.trips(), 0, 2 * Calls);
  }

  void reportLaunches(const Suspect &S) {
    const CUDAKernelCallExpr &Launch = *S.Loop.Launches.front();
    // One that fills the GPU gains nothing.
    if (S.Alone * S.trips() < 2 * S.Batched)
      return;
    Warning W = about(S, Launch.getBeginLoc());
    W.Kernel = Launch.getDirectCallee();
    W.Subject = W.Kernel->getNameAsString();
    W.Message = formatv("this loop makes a small launch of '{0}' for each "
                        "'{1}', and no launch needs another's result",
                        W.Subject, S.Loop.Counter->getName());
    const char *Advice =
        S.UsesGridY || S.Loop.Trips > MaxGridDimY
            ? "launch it once, and take '{0}' from a longer blockIdx.x"
        : S.Loop.Trips ? "launch it once, with blockIdx.y in place of '{0}'"
                       : "launch it with blockIdx.y in place of '{0}', for up "
                         "to 65,535 at once";
    conclude(std::move(W), S, Remedy::Kind::Batch,
             formatv(Advice, S.Loop.Counter->getName()), 0, S.Alone * S.trips(),
             S.Batched);
  }

  /// What one trip takes beside \p Made; nothing if that is not known.
  std::optional<double>
  restOfTrip(const Suspect &S, ArrayRef<Temporary> Made,
             std::vector<std::string> &Assumptions) const {
    const HostLoop &L = S.body();
    if (L.DoesMore || !L.Helpers.empty() ||
        (S.Helper && (S.Loop.DoesMore || S.Loop.Helpers.size() > 1 ||
                      !S.Loop.Launches.empty())))
      return std::nullopt;
    double Rest = 0;
    bool Assumed = false;
    for (const CUDAKernelCallExpr *Launch : L.Launches) {
      const auto It = Times.find(Launch);
      if (It == Times.end())
        return std::nullopt;
      Rest += It->second.first;
      Assumed |= It->second.second;
    }
    for (const CallExpr *Call : L.Calls) {
      const StringRef Name = calleeName(*Call);
      if (llvm::any_of(Made, [&](const Temporary &T) {
            return llvm::is_contained(T.Calls, Call);
          }))
        continue;
      if (!Name.starts_with("cuda") || Name.starts_with("cudaLaunch") ||
          Name.starts_with("cudaGraph"))
        return std::nullopt;
      Rest += host_ns::Copy;
      if (!Name.starts_with("cudaMemcpy") || Call->getNumArgs() < 3)
        continue;
      const auto Bytes =
          HostValues().number(*Call->getArg(2), {}, {&L.Function}).Number;
      Rest += host_ns::CopiedByte *
              (Bytes ? static_cast<double>(*Bytes) : AssumedCopyBytes);
      Assumed |= !Bytes;
    }
    if (Assumed)
      Assumptions.emplace_back("a problem that fills the GPU");
    return Rest > 0 ? std::optional(Rest) : std::nullopt;
  }

  void reportTemporaries(const Suspect &S, ArrayRef<Temporary> Made) {
    const Temporary &First = Made.front();
    Warning W = about(S, First.Made);
    W.Subject = First.Name->getNameAsString();
    W.Message = formatv(
        "each trip of a loop makes the {0} '{1}', and destroys it again{2}",
        First.What, W.Subject,
        Made.size() > 1
            ? "; so it does " + std::to_string(Made.size() - 1) + " more"
            : "");
    W.note(inFile(First.Destroyed), "it is destroyed here");
    double Overhead = 0;
    for (const Temporary &Each : Made) {
      Overhead += Each.Nanoseconds;
      W.Sites.push_back(inFile(Each.Made));
    }
    Arguments Assumptions;
    const std::optional<double> Rest = restOfTrip(S, Made, Assumptions);
    if (!Rest)
      W.Basis.Doubt = "the time of the loop's other work is not known";
    const double Work = Rest.value_or(0) * S.trips();
    conclude(std::move(W), S, Remedy::Kind::Reuse,
             "make it once before this loop, and destroy it after",
             Overhead * S.trips(), Work, Work + Overhead,
             std::move(Assumptions));
  }

  std::deque<Suspect> Suspects;
  /// Of each launch in them, and whether its grid was assumed.
  llvm::DenseMap<const CUDAKernelCallExpr *, std::pair<double, bool>> Times;
};

} // namespace

WARPLINT_DEFINE_CHECK(HostLoopOverheadCheck)

} // namespace warplint
