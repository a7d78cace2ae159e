#include "tools/warplint/Fixing.h"
#include "project/Includes.h"
#include "project/Paths.h"
#include "report/UnifiedDiff.h"
#include "tools/warplint/LintProject.h"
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
      const Arguments &Flags = Unit.Command.Flags;
      if (!Seen.emplace(Unit.File, Flags).second)
        continue;
      StringSet<> Read = Scanner.closure(Unit.File, Flags, Unit.Directory);
      Read.insert(Unit.File);
      for (const auto &[Flag, Value] :
           zip(Flags, drop_begin(Flags, !Flags.empty())))
        if (Flag == "-include") {
          const std::string Forced = canonicalPath(Value, Unit.Directory);
          Read.insert(Forced);
          Read.insert_range(
              Scanner.closure(Forced, Flags, Unit.Directory).keys());
        }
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

/// Finds the fixes that together add no error to any unit.
class TrialBuild {
public:
  TrialBuild(std::vector<Job> Units, const Options &Given)
      : Units(std::move(Units)), Given(Given) {}

  Error run(ArrayRef<Finding *> Fixes) {
    if (Error Failure = lintEach(Units, Given, {}).moveInto(Before))
      return Failure;
    return admit(Fixes);
  }

  std::vector<Finding *> Kept;
  /// Each with a unit that it breaks.
  std::vector<std::pair<Finding *, std::string>> Dropped;

private:
  /// "" if there is none.
  Expected<std::string> unitBrokenBy(ArrayRef<Finding *> Fixes) const {
    Expected<Rewrites> Files = planRewrites(Fixes);
    if (!Files)
      return Files.takeError();
    Overlay Texts;
    for (const auto &[Path, Change] : *Files)
      Texts[Path] = Change.after();
    auto After = lintEach(Units, Given, Texts);
    if (!After)
      return After.takeError();
    for (const auto &[New, Old] : zip(*After, Before))
      // A Python file may have no program that could be linted.
      if (!Old.Files.empty() &&
          (New.Files.empty() || isWorse(New.Files.front(), Old.Files.front())))
        return Old.Files.front().File;
    return "";
  }

  Error admit(ArrayRef<Finding *> Fixes) {
    std::vector<Finding *> All = Kept;
    append_range(All, Fixes);
    Expected<std::string> Broken = unitBrokenBy(All);
    if (!Broken)
      return Broken.takeError();
    if (Broken->empty()) {
      Kept = std::move(All);
    } else if (Fixes.size() == 1) {
      Dropped.emplace_back(Fixes.front(), *Broken);
    } else {
      if (Error Failure = admit(Fixes.take_front(Fixes.size() / 2)))
        return Failure;
      return admit(Fixes.drop_front(Fixes.size() / 2));
    }
    return Error::success();
  }

  const std::vector<Job> Units;
  const Options &Given;
  std::vector<Report> Before;
};

} // namespace

Error fix(Report &R, const Project &Linted, const Options &Given,
          const Sources &Files, Arguments &Remarks) {
  const std::vector<Finding *> Chosen =
      chooseFixes(R.Findings, Given.UnsafeFixes);
  if (Chosen.empty())
    return Error::success();
  Rewrites Planned;
  if (Error Failure = planRewrites(Chosen).moveInto(Planned))
    return Failure;
  TrialBuild Tried(unitsToTry(Linted, Planned), Given);
  if (Error Failure = Tried.run(Chosen))
    return Failure;
  for (const auto &[F, Unit] : Tried.Dropped) {
    Remarks.push_back("did not fix " + Files.place(F->At) + ": to " +
                      F->Repair.Description + " would break the build of '" +
                      Files.path(Unit) + "'");
    F->Repair = {};
  }

  if (Error Failure = planRewrites(Tried.Kept).moveInto(Planned))
    return Failure;
  if (Given.FixDiff)
    printUnifiedDiff(Planned, Files.root(), outs());
  else if (Error Failure = writeRewrites(Planned))
    return Failure;
  std::set<std::string> Fixed;
  for (const Finding *F : Tried.Kept) {
    Remarks.push_back((Given.FixDiff ? "would fix " : "fixed ") +
                      Files.place(F->At) + ": " + F->Repair.summary());
    Fixed.insert(F->Fingerprint);
  }
  if (!Given.FixDiff)
    erase_if(R.Findings,
             [&](const Finding &F) { return Fixed.count(F.Fingerprint); });
  return Error::success();
}

} // namespace warplint
