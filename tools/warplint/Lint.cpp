// The default command and `confirm`: lint, narrow, judge, print.

#include "apply/Fixing.h"
#include "apply/Rewrite.h"
#include "confirm/Confirm.h"
#include "support/Paths.h"
#include "tools/warplint/Commands.h"
#include "tools/warplint/Examine.h"
#include "tools/warplint/Outputs.h"
#include "tools/warplint/Summary.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace warplint {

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

/// What it leaves is found again, at the lines that it has now.
static Error fixAndExamine(Examined &Found, const Options &Given,
                           Sources &Files) {
  // An edit that had to wait for another is made in a later pass.
  constexpr unsigned MaxPasses = 8;
  Arguments Made;
  for (unsigned Pass = 0; Pass < MaxPasses; ++Pass) {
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
    if (Done->Edited || !Pass)
      append_range(Made, Done->Remarks);
    if (!Done->Edited ||
        chooseFixes(Found.Shown.Findings, Given.Fixing.UnsafeFixes).empty())
      break;
  }
  append_range(Found.Remarks, Made);
  append_range(Found.Remarks,
               remarksOnUnfixed(Found.Shown.Findings, Given.Fixing, Files));
  return Error::success();
}

/// Lints again at the grids and blocks of \p Counted. What the user has seen as
/// a warning still gets its verdict.
static Error useLaunchesOf(const Profile &Counted, Examined &Found,
                           Options Given) {
  if (!Counted.Launches || Counted.Launches->empty() ||
      !Found.Shown.Recorded.empty())
    return Error::success();
  Given.Run.Launches = Counted.Launches;
  std::vector<Finding> Before = std::move(Found.Shown.Findings);
  if (Error Failure = examine(Given).moveInto(Found))
    return Failure;
  std::vector<Finding> &Now = Found.Shown.Findings;
  for (Finding &Old : Before) {
    auto IsSame = [&](const Finding &F) {
      return any_of(F.parts(), [&](const Finding &Part) {
        return Part.name() == Old.name() && Part.Cause == Old.Cause;
      });
    };
    if (any_of(Now, IsSame))
      continue;
    if (const auto It = find_if(Found.Hidden, IsSame);
        It != Found.Hidden.end()) {
      It->Fingerprint = Old.Fingerprint;
      Old = std::move(*It);
      Found.Hidden.erase(It);
    }
    erase_if(Found.Unshown, IsSame);
    Now.push_back(std::move(Old));
  }
  // The verdict says that, and knows when the profile is cut short.
  for (Finding &F : Now)
    if (F.InRecord.Is == Presence::NeverRan)
      F.InRecord = {};
  return Error::success();
}

static Error profileAndConfirm(Examined &Found, const Options &Given,
                               Sources &Files) {
  Expected<Profile> Counted = getProfile(Found.Shown, Given.Profiling);
  if (!Counted)
    return Counted.takeError();
  if (Error Failure = useLaunchesOf(*Counted, Found, Given))
    return Failure;
  // A line that a hidden or old finding covers is not unexplained.
  return confirm(Found.Shown, Found.Unshown, std::move(*Counted), Files,
                 Found.Remarks);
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
  if (Given.Command == Action::Confirm)
    if (Error Failure = profileAndConfirm(*Found, Given, Files))
      return std::move(Failure);

  if (Given.Sort != Order::Usual)
    sortFindings(R.Findings,
                 Given.Sort == Order::Gain ? SortKey::Gain : SortKey::Place);
  else if (!R.Recorded.empty() && Given.Command != Action::Confirm)
    sortFindings(R.Findings, SortKey::SavedTime);
  if (!Given.Fixing.FixDiff)
    print(R, Given, Files);
  outs().flush();
  printSummary(R, Hidden, Linted, Remarks, Given, Files);
  if (Error Failure = writePage(R, Given, Files))
    return std::move(Failure);
  const bool Fails =
      !Given.ExitZero && !all_of(R.Findings, std::mem_fn(&Finding::refuted));
  return std::max(Coverage, Fails ? HasFindings : Clean);
}

} // namespace warplint
