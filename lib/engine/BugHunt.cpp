#include "engine/BugHunt.h"
#include "ast/Instantiations.h"
#include "engine/BlockSetups.h"
#include "engine/KernelCheck.h"
#include "interpret/TranslationUnit.h"
#include "prove/BugSearch.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace warplint {

/// No more instantiations of a template are started past this, in one unit.
constexpr int64_t TemplateWork = 20'000'000;
/// What building a model costs, in the same units.
constexpr int64_t WorkPerModelValue = 400;

BugHunt::BugHunt(ArrayRef<KernelCheck *> All, const ParseLog &Log,
                 Coverage &Covered)
    : Log(Log), Covered(Covered) {
  llvm::copy_if(All, std::back_inserter(Checks),
                std::mem_fn(&KernelCheck::needsWitnesses));
}

void BugHunt::leaveOut(const Instance &I, StringRef Reason) {
  if (I.Cooperates)
    Covered.NotSearched.push_back(
        {writtenForm(*I.Kernel).getLocation(), Reason.str()});
}

void BugHunt::add(const KernelModel &Model, bool Tried) {
  if (Checks.empty())
    return;
  Instance I{Model.Kernel, {}, threadsCooperate(Model)};
  if (Tried) {
    leaveOut(I, "nothing instantiates it");
    return;
  }
  // Clang may have put something else in the place of what it rejected.
  if (Model.HasBrokenCode ||
      (!Log.Errors.empty() &&
       llvm::any_of(Model.Calls, [&](const InlinedCall &F) {
         return !F.InLibrary && Log.errorIn(*F.Function);
       }))) {
    leaveOut(I, "some of its code does not compile");
    return;
  }
  I.Setups = blockSetups(Model, Values, Log);
  if (I.Setups.empty() &&
      llvm::none_of(Model.Launches, std::mem_fn(&Launch::Unreachable)))
    leaveOut(I, "no launch shows the shape of its blocks");
  if (llvm::none_of(I.Setups, [&](const BlockSetup &Setup) {
        return I.Cooperates || mayOverrun(Model, Setup);
      }))
    return;
  const std::string Name = nameWithArguments(*Model.Kernel);
  I.Hash = llvm::xxh3_64bits(StringRef(Name).split('<').second);
  Instances[writtenForm(*Model.Kernel).getLocation()].push_back(std::move(I));
}

/// Keeps the races and skipped barriers that \p Other has too.
static void keepCommon(Witnesses &Found, const Witnesses &Other) {
  llvm::erase_if(Found.Races, [&](const Race &R) {
    return llvm::none_of(Other.Races, [&](const Race &O) {
      return O.Second.Makes == R.Second.Makes;
    });
  });
  llvm::erase_if(Found.Divergences, [&](const Divergence &D) {
    return llvm::none_of(Other.Divergences, [&](const Divergence &O) {
      return O.Skipped == D.Skipped;
    });
  });
  llvm::erase_if(Found.Overruns, [&](const Overrun &R) {
    return llvm::none_of(Other.Overruns, [&](const Overrun &O) {
      return O.By.Makes == R.By.Makes;
    });
  });
}

void BugHunt::search(const Instance &I, TranslationUnit &Source,
                     int64_t &Work) {
  const std::unique_ptr<KernelModel> Model =
      llvm::expectedToOptional(Source.buildModel(*I.Kernel, {}, /*Exact=*/true))
          .value_or(nullptr);
  if (!Model) {
    leaveOut(I, "it is too large");
    return;
  }
  Work +=
      WorkPerModelValue * static_cast<int64_t>(Model->Graph.values().size());
  StringRef Reason = obstacleToRuns(*Model);
  for (const BlockSetup &Setup : I.Setups) {
    Witnesses Found = searchForBugs(*Model, Setup, Work);
    if (Setup.IsGuessed && I.Setups.size() > 1 && !Found.empty())
      keepCommon(Found, searchForBugs(*Model, I.Setups.back(), Work));
    for (KernelCheck *Check : Checks)
      Check->visitWitnesses(*Model, Found);
    Reason = Reason.empty() ? Found.Unfinished : Reason;
    if (Setup.IsGuessed)
      break;
  }
  if (!Reason.empty())
    leaveOut(I, Reason);
}

void BugHunt::run(TranslationUnit &Source) {
  for (std::vector<Instance> &Alike : llvm::make_second_range(Instances)) {
    // A sample, whatever the order in which they are written.
    llvm::sort(Alike, [](const Instance &A, const Instance &B) {
      return A.Hash < B.Hash;
    });
    int64_t Work = 0;
    for (const Instance &I : Alike)
      if (Work > TemplateWork)
        leaveOut(I, "other instantiations of it were run instead");
      else
        search(I, Source, Work);
  }
}

} // namespace warplint
