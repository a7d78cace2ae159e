#include "apply/Fixing.h"
#include "apply/UnifiedDiff.h"
#include "driver/LintProject.h"
#include "finding/Merge.h"
#include "project/Includes.h"
#include "project/SourceTree.h"
#include "support/Paths.h"
#include "support/Text.h"
#include "target/Gain.h"
#include <set>

using namespace llvm;

namespace warplint {

namespace {

/// The run's units, and the database's others that include an edited file. For
/// those of the run that read none, the cache answers.
std::vector<Job> unitsToTry(const Project &Linted, const Rewrites &Edited) {
  IncludeScanner Scanner;
  std::set<std::pair<std::string, Arguments>> Seen;
  std::vector<Job> Result;
  for (const std::vector<Job> *List : {&Linted.Jobs, &Linted.AllUnits})
    for (const Job &Unit : *List) {
      if (!Seen.emplace(Unit.source(), Unit.Command.Flags).second)
        continue;
      StringSet<> Read = Scanner.closure(Unit);
      Read.insert(Unit.File);
      const bool Reached = any_of(Read.keys(), [&](StringRef File) {
        return Edited.count(File.str());
      });
      if (Reached || List == &Linted.Jobs)
        Result.push_back(Unit);
      if (Reached && any_of(Read.keys(), [](StringRef File) {
            return mentionsAny(File, {"__CUDA_ARCH"});
          }))
        for (const std::string &Older : Unit.Command.OlderArchitectures)
          Result.emplace_back(Unit).Command =
              Unit.Command.forArchitecture(Older);
    }
  return Result;
}

bool isWorse(const FileResult &After, const FileResult &Before) {
  return After.Outcome > Before.Outcome || After.Errors > Before.Errors ||
         After.KernelsSkipped > Before.KernelsSkipped ||
         After.NvccErrors > Before.NvccErrors;
}

using FindingName = decltype(Finding().name());

/// Of the findings with one name: the sites of those that warn, the sites of
/// all, and their figures. A fix must lower it.
using Remainder = std::array<int64_t, 3>;

std::map<FindingName, Remainder> remaindersIn(ArrayRef<Report> Units) {
  std::map<FindingName, Remainder> Result;
  for (const Report &Unit : Units)
    for (const Finding &Joined : conclude(Unit.Findings))
      for (const Finding &F : Joined.parts())
        if (!F.isMasked()) {
          auto &[Warned, Sites, Figures] = Result[F.name()];
          const auto Own = static_cast<int64_t>(F.Sites.size());
          Warned += F.isPedantic() ? 0 : Own;
          Sites += Own;
          for (const int64_t Figure : make_second_range(F.Size))
            Figures += Figure;
        }
  return Result;
}

/// The time that the model gives the kernel of each finding that has an
/// estimate.
std::map<FindingName, double> timesIn(ArrayRef<Report> Units) {
  std::map<FindingName, double> Result;
  for (const Report &Unit : Units)
    for (const Finding &F : Unit.Findings)
      Result[F.name()] =
          std::max(Result[F.name()], F.Advised.Pays.Total.Before);
  return Result;
}

/// Finds the fixes that together add no error to any unit, and end their
/// findings.
class TrialBuild {
public:
  TrialBuild(std::vector<Job> Units, RunOptions Asked, const Sources &Files)
      : Units(std::move(Units)), Given(std::move(Asked)), Files(Files) {
    // nvcc cannot read the edited text.
    Given.Compile = false;
  }

  Error run(ArrayRef<Finding *> Fixes) {
    if (Error Failure = lintEach(Units, Given, {}).moveInto(Before))
      return Failure;
    Remained = remaindersIn(Before);
    Took = timesIn(Before);
    return admit(Fixes);
  }

  std::vector<Finding *> Kept;
  std::vector<Finding> Dropped;

private:
  struct Faults {
    /// Why a build breaks, which any of the fixes may be to blame for.
    std::string Broken;
    std::map<const Finding *, std::string> Own;
  };

  Expected<Faults> whatIsWrongWith(ArrayRef<Finding *> Fixes) {
    Expected<Rewrites> Planned = planRewrites(Fixes);
    if (!Planned)
      return Planned.takeError();
    Overlay Edited;
    for (const auto &[Path, Change] : *Planned)
      Edited.Texts[Path] = Change.after();
    auto After = lintEach(Units, Given, Edited);
    if (!After)
      return After.takeError();
    for (const auto &[New, Old] : zip(*After, Before))
      // A Python file may have no program that could be linted.
      if (!Old.Files.empty() &&
          (New.Files.empty() || isWorse(New.Files.front(), Old.Files.front())))
        return Faults{"that would break the build of '" +
                          Files.path(Old.Files.front().File) + "'",
                      {}};

    Faults Found;
    std::map<FindingName, double> Takes = timesIn(*After);
    std::map<FindingName, Remainder> Remains = remaindersIn(*After);
    auto Ends = [&](const Finding &Part) {
      const auto It = Remained.find(Part.name());
      return It == Remained.end() || Remains[It->first] < It->second;
    };
    for (const Finding *F : Fixes) {
      // Another edit may show what its own fault has hidden.
      for (const auto &[Name, Left] : Remains)
        if (Left[0] && !Remained.count(Name) && F->Repair.OfKernel &&
            F->Function == Name[1])
          Found.Own.try_emplace(F, "that would bring a warning of " + Name[2]);
      // An edit that pays may leave a lesser finding, as vectors do for a tile.
      const double Time = Takes[F->name()];
      if (none_of(F->parts(), Ends) &&
          !(Time > 0 && Time * DefaultMinGain <= Took[F->name()]))
        Found.Own.try_emplace(F, "that would not end the finding");
    }
    return Found;
  }

  void drop(const Finding &F, const std::string &Why) {
    Dropped.emplace_back(F).Repair.refuse({F.At, Why});
  }

  /// Each trial lints the project again, so it bisects only where it must.
  Error admit(ArrayRef<Finding *> Fixes) {
    if (Fixes.empty())
      return Error::success();
    std::vector<Finding *> All = Kept;
    append_range(All, Fixes);
    Expected<Faults> Wrong = whatIsWrongWith(All);
    if (!Wrong)
      return Wrong.takeError();
    if (Wrong->Broken.empty() && Wrong->Own.empty()) {
      Kept = std::move(All);
      return Error::success();
    }
    std::vector<Finding *> Rest;
    for (Finding *F : Fixes)
      if (const auto It = Wrong->Own.find(F); It != Wrong->Own.end())
        drop(*F, It->second);
      else
        Rest.push_back(F);
    if (Rest.size() < Fixes.size())
      return admit(Rest);
    if (Fixes.size() == 1) {
      drop(*Fixes.front(), Wrong->Broken.empty()
                               ? "that would spoil another edit"
                               : Wrong->Broken);
      return Error::success();
    }
    if (Error Failure = admit(Fixes.take_front(Fixes.size() / 2)))
      return Failure;
    return admit(Fixes.drop_front(Fixes.size() / 2));
  }

  const std::vector<Job> Units;
  RunOptions Given;
  const Sources &Files;
  std::vector<Report> Before;
  std::map<FindingName, Remainder> Remained;
  std::map<FindingName, double> Took;
};

/// Neither git nor patch takes a path that leads out of its folder.
std::string folderOfPatch(const Rewrites &Planned, StringRef Current) {
  auto HoldsAll = [&](StringRef Folder) {
    return all_of(make_first_range(Planned),
                  [&](StringRef Path) { return isBelow(Path, Folder); });
  };
  if (HoldsAll(Current))
    return Current.str();
  const std::string Root = rootOf(Planned.begin()->first, {});
  const Arguments Above = foldersAbove(Current);
  const auto It = find_if(Above, [&](StringRef Folder) {
    return isBelow(Root, Folder) && HoldsAll(Folder);
  });
  return It == Above.end() ? "/" : *It;
}

} // namespace

Arguments remarksOnUnfixed(ArrayRef<Finding> Findings, const FixOptions &Given,
                           const Sources &Files) {
  Arguments Remarks;
  size_t Unsafe = 0;
  for (const Finding &F : Findings) {
    const Note &Why = F.Repair.Obstacle;
    if (!Why.Message.empty())
      Remarks.push_back("did not fix " + Files.place(F.At) + ": cannot " +
                        F.Repair.Description + ", as " + Why.Message +
                        (Why.At == F.At ? "" : ", at " + Files.place(Why.At)));
    Unsafe += !Given.UnsafeFixes && !F.Repair.isSafe();
  }
  if (Unsafe)
    Remarks.push_back("--unsafe-fixes has an edit for " +
                      counted(Unsafe, "finding"));
  return Remarks;
}

void FixOutcome::withdraw(MutableArrayRef<Finding> Findings) const {
  for (Finding &F : Findings)
    for (const Finding &Old : Dropped)
      if (F.name() == Old.name() &&
          F.Repair.Description == Old.Repair.Description)
        F.Repair.refuse({F.At, Old.Repair.Obstacle.Message});
}

Expected<FixOutcome> fix(std::vector<Finding> Findings, const Project &Linted,
                         const FixOptions &Given, const RunOptions &Run,
                         const Sources &Files) {
  FixOutcome Done;
  std::vector<Finding *> Chosen = chooseFixes(Findings, Given.UnsafeFixes);
  Rewrites Planned;
  if (!Chosen.empty()) {
    if (Error Failure = planRewrites(Chosen).moveInto(Planned))
      return std::move(Failure);
    TrialBuild Tried(unitsToTry(Linted, Planned), Run, Files);
    if (Error Failure = Tried.run(Chosen))
      return std::move(Failure);
    Chosen = std::move(Tried.Kept);
    Done.Dropped = std::move(Tried.Dropped);
  }
  if (Error Failure = planRewrites(Chosen).moveInto(Planned))
    return std::move(Failure);
  for (const Finding *F : Chosen)
    Done.Remarks.push_back((Given.FixDiff ? "would fix " : "fixed ") +
                           Files.place(F->At) + ": " + F->Repair.summary());

  if (Planned.empty()) {
    Done.Remarks.emplace_back(Given.FixDiff ? "there is no edit to print"
                                            : "no file was changed");
  } else if (Given.FixDiff) {
    const std::string Folder = folderOfPatch(Planned, Files.root());
    printUnifiedDiff(Planned, Folder, outs());
    if (Folder != Files.root())
      Done.Remarks.push_back("apply the patch in '" + Folder + "'");
  } else {
    if (Error Failure = writeRewrites(Planned))
      return std::move(Failure);
    Done.Edited = true;
    for (const Finding *F : Chosen)
      Done.Made.push_back(F->Fingerprint);
  }
  return Done;
}

} // namespace warplint
