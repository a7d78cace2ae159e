// The default command and `confirm`: lint, narrow, judge, print.

#include "apply/Fixing.h"
#include "confirm/Confirm.h"
#include "driver/LintProject.h"
#include "driver/Loading.h"
#include "gate/Gate.h"
#include "support/Paths.h"
#include "tools/warplint/Commands.h"
#include "tools/warplint/Outputs.h"
#include "tools/warplint/Summary.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace warplint {

/// Deals the files out in turn, since neighbours tend to take as long.
static void keepShard(std::vector<Job> &Jobs, const Options &Given) {
  StringMap<size_t> Ranks;
  for (const Job &Unit : Jobs)
    Ranks.try_emplace(Unit.File, Ranks.size());
  erase_if(Jobs, [&](const Job &Unit) {
    return Ranks[Unit.File] % Given.Run.Shards != Given.Run.Shard - 1;
  });
  for (Job &Unit : Jobs)
    Unit.AmongAll &= Given.Run.Shards == 1;
}

/// GitHub shows only ten annotations of each level, but all of this page.
static void appendJobSummary(const Report &R, const Sources &Files) {
  const auto Path = sys::Process::GetEnv("GITHUB_STEP_SUMMARY");
  if (!Path || Path->empty())
    return;
  std::error_code Failure;
  raw_fd_ostream Out(*Path, Failure, sys::fs::OF_Append);
  if (!Failure) {
    printJobSummary(R, Files, Out);
    Out.close();
    Failure = Out.error();
    Out.clear_error();
  }
  if (Failure)
    errs() << "warplint: cannot write the job summary: " << Failure.message()
           << "\n";
}

static void print(const Report &R, const Options &Given, Sources &Files) {
  switch (Given.Output) {
  case Format::Text:
    return printText(R, Given.Verbose ? Detail::Notes : Detail::Help, Files,
                     outs());
  case Format::Concise:
    return printText(R, Detail::OneLine, Files, outs());
  case Format::Json:
    return printJson(R, Files, outs());
  case Format::Sarif:
    return printSarif(R, Files, ruleHelp(), Given.Gating.AllowPartial, outs());
  case Format::GitHub:
    appendJobSummary(R, Files);
    return printGitHub(R, Files, Given.Gating.AllowPartial, outs());
  case Format::GitLab:
    return printGitLab(R, Files, Given.Gating.AllowPartial, outs());
  }
}

namespace {

/// A project's findings, as far as the settings and the gate let them through.
struct Examined {
  Project Linted;
  Report Shown;
  /// The pedantic ones, and those and all that the gate has held back.
  std::vector<Finding> Hidden, Unshown;
  Arguments Remarks;
};

} // namespace

static Expected<Examined> examine(const Options &Given) {
  Expected<Gate> Narrower = Gate::open(Given.Gating, Given.Run);
  if (!Narrower)
    return Narrower.takeError();
  Examined Result;
  auto &[Linted, R, Hidden, Unshown, Remarks] = Result;
  if (Error Failure = loadProject(Given.Run).moveInto(Linted))
    return std::move(Failure);
  keepShard(Linted.Jobs, Given);
  if (Error Failure = lintProject(Linted.Jobs, Given.Run).moveInto(R))
    return std::move(Failure);
  for (const auto &[File, Reason] : Linted.Foreign)
    R.NotLinted.push_back({{File, 1, 1}, Reason});

  Remarks = Linted.Remarks;
  if (const size_t Count = count_if(R.Findings, [](const Finding &F) {
        return F.Filtered && !F.isHidden();
      }))
    Remarks.push_back("the header filter in .clang-tidy hides " +
                      counted(Count, "finding"));
  std::vector<Finding> Withheld;
  for (Finding &F : std::exchange(R.Findings, {})) {
    if (F.isHidden() && !F.isMasked() && !F.Filtered)
      Hidden.push_back(F);
    (F.isHidden() || F.Filtered ? Withheld : R.Findings)
        .push_back(std::move(F));
  }
  assignFingerprints(R, canonicalPath("."));
  Unshown = R.Findings;
  if (Error Failure = Narrower->apply(R, Withheld, Linted, Remarks))
    return std::move(Failure);
  StringSet<> Left;
  for (const Finding &F : R.Findings)
    Left.insert(F.Fingerprint);
  erase_if(Unshown,
           [&](const Finding &F) { return Left.contains(F.Fingerprint); });
  append_range(Unshown, Hidden);
  return Result;
}

/// What it leaves is found again, at the lines that it has now.
static Error fixAndExamine(Examined &Found, const Options &Given,
                           Sources &Files) {
  Expected<FixOutcome> Done =
      fix(Found.Shown.Findings, Found.Linted, Given.Fixing, Given.Run, Files);
  if (!Done)
    return Done.takeError();
  if (Done->Edited) {
    if (Error Failure = examine(Given).moveInto(Found))
      return Failure;
    Files = Sources(Files.root());
  }
  Done->withdraw(Found.Shown.Findings);
  append_range(Found.Remarks, Done->Remarks);
  append_range(Found.Remarks,
               remarksOnUnfixed(Found.Shown.Findings, Given.Fixing, Files));
  return Error::success();
}

Expected<ExitStatus> runLint(const Options &Given) {
  if (Error Failure = checkOutputs(Given))
    return std::move(Failure);
  Expected<Examined> Found = examine(Given);
  if (!Found)
    return Found.takeError();
  Sources Files(canonicalPath("."));
  if (Given.Fix)
    if (Error Failure = fixAndExamine(*Found, Given, Files))
      return std::move(Failure);
  auto &[Linted, R, Hidden, Unshown, Remarks] = *Found;
  const ExitStatus Coverage =
      R.complete() || Given.Gating.AllowPartial ? Clean : Trouble;

  if (Given.PrintCommand) {
    if (!R.Findings.empty())
      outs() << profileCommands(profileRequest(R, Given.Profiling));
    outs().flush();
    Remarks.emplace_back(R.Findings.empty()
                             ? "there is nothing to profile"
                             : "build with -lineinfo, run those, and give the "
                               "CSV file to --profile");
    printSummary(R, Hidden, Linted, Remarks, Given, Files);
    return Coverage;
  }
  // A line that a hidden or old finding covers is not unexplained.
  if (Given.Command == Action::Confirm)
    if (Error Failure = confirm(R, Unshown, Given.Profiling, Files, Remarks))
      return std::move(Failure);

  if (Given.Sort != Order::Usual)
    sortFindings(R.Findings, Given.Sort == Order::Gain);
  if (!Given.Fixing.FixDiff)
    print(R, Given, Files);
  outs().flush();
  printSummary(R, Hidden, Linted, Remarks, Given, Files);
  if (!Given.Html.empty())
    if (Error Failure =
            writeToOutput(canonicalPath(Given.Html), [&](raw_ostream &Out) {
              printHtml(Found->Shown, Files, Out);
              return Error::success();
            }))
      return createStringError("cannot write " + toString(std::move(Failure)));
  const bool Fails =
      !Given.ExitZero && !all_of(R.Findings, std::mem_fn(&Finding::refuted));
  return std::max(Coverage, Fails ? HasFindings : Clean);
}

} // namespace warplint
