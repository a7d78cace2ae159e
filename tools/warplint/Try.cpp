// `warplint try`: runs a command, and tries each edit at its real launches.

#include "record/KernelNames.h"
#include "support/Paths.h"
#include "tools/warplint/Commands.h"
#include "tools/warplint/Examine.h"
#include "tools/warplint/Outputs.h"
#include "tools/warplint/Summary.h"
#include "trace/Command.h"
#include "trial/Planner.h"

using namespace llvm;

namespace warplint {

static Expected<std::vector<Candidate>> editsToTry(const Examined &Found,
                                                   const Options &Given) {
  if (Given.Patch.empty())
    return candidatesIn(Found.Shown, Found.Linted.Jobs);
  Expected<Candidate> Own = candidateFromPatch(Given.Patch, Found.Linted.Jobs);
  if (!Own)
    return Own.takeError();
  return std::vector{std::move(*Own)};
}

/// A run that an edit has ended is repeated only on request, as the command
/// may do more than compute.
static Expected<TraceResult> runTrials(const TraceOptions &Tracing, bool Rerun,
                                       LiveKernels &Ran, EditTrials &Trials) {
  while (true) {
    Expected<TraceResult> Done = traceCommand(Tracing, Ran, &Trials);
    const Attempt *Last = Trials.ending();
    if (!Done || !Last)
      return Done;
    const bool CanGoOn = Last->Are == wire::Results::Faults;
    say("the run was ended in a trial of '" +
        shortKernelName(Last->Kernel->Name) +
        "', after which CUDA cannot go on" +
        (!CanGoOn ? ""
         : Rerun  ? "; running the command again without that edit"
                  : "; --rerun runs the command again without that edit"));
    if (!Rerun || !CanGoOn || Done->Interrupted) {
      Done->Status = Trouble;
      return Done;
    }
    Trials.startRun();
    Ran.startRun();
  }
}

static Error applyProved(Examined &Found, const Options &Given,
                         const Sources &Files) {
  std::vector<TriedEdit> &Rows = *Found.Shown.Trials;
  std::vector<Finding> Proved;
  size_t Close = 0;
  for (const Finding &F : Found.Shown.Findings)
    if (passedItsTrials(F, Rows, Given.Fixing.UnsafeFixes))
      Proved.push_back(F);
    else
      Close += passedItsTrials(F, Rows, /*MayBeClose=*/true);
  Expected<FixOutcome> Done =
      fix(Proved, Found.Linted, {/*UnsafeFixes=*/true, /*FixDiff=*/false},
          Given.Run, Files);
  if (!Done)
    return Done.takeError();
  for (TriedEdit &Row : Rows)
    Row.Applied = is_contained(Done->Made, Row.Fingerprint);
  append_range(Found.Remarks, Done->Remarks);
  append_range(Found.Remarks,
               remarksOnUnfixed(Done->Dropped, {true, false}, Files));
  if (Close)
    Found.Remarks.push_back("--unsafe-fixes also applies " +
                            counted(Close, "edit") + " with close results");
  return Error::success();
}

Expected<int> runTry(Options Given) {
  if (Error Failure = checkOutputs(Given))
    return std::move(Failure);
  TraceOptions Tracing{
      Given.Profiling.Program, {}, Given.Output == Format::Json, Given.Quiet};
  if (Error Failure = findInjection().moveInto(Tracing.With))
    return std::move(Failure);
  if (Error Failure = findCommand(Tracing.Command).takeError())
    return std::move(Failure);
  // The exit status is the command's.
  Given.Gating.AllowPartial = Given.Run.Outlines = true;
  Expected<Examined> Found = examine(Given);
  if (!Found)
    return Found.takeError();
  Report &R = Found->Shown;
  Expected<std::vector<Candidate>> Edits = editsToTry(*Found, Given);
  if (!Edits)
    return Edits.takeError();
  if (!Given.Quiet)
    say(Edits->empty() ? "no finding has an edit to try"
                       : "trying " + counted(Edits->size(), "edit") +
                             " as the command runs");

  Sources Files(canonicalPath("."));
  LiveKernels Ran(R.Outlines);
  EditTrials Trials(*Edits, Found->Linted.Jobs, R.Outlines, Given.Run, Files,
                    Given.Quiet);
  Expected<TraceResult> Done = runTrials(Tracing, Given.Rerun, Ran, Trials);
  if (!Done)
    return Done.takeError();
  for (const std::string &Why : Done->Troubles)
    say("a process was not followed, as " + Why);
  R.Trials = Trials.results(Ran, Done->Interrupted);

  // The page quotes the lines as they were.
  for (const Finding &F : R.Findings)
    for (const Location &At : concat<const Location>(ArrayRef(F.At), F.Sites))
      Files.text(At.File);
  // What has not run cannot speak against an edit.
  if (Given.Fix && (Done->Interrupted || Done->Status))
    Found->Remarks.emplace_back(
        "the command did not succeed, so nothing was fixed");
  else if (Given.Fix)
    if (Error Failure = applyProved(*Found, Given, Files))
      return std::move(Failure);
  if (Given.Patch.empty() && R.Findings.size() > Edits->size())
    Found->Remarks.push_back(
        "there is no edit to try for " +
        counted(R.Findings.size() - Edits->size(), "finding") +
        "; --patch tries your own, unless it changes a buffer's layout or a "
        "kernel's parameters");

  if (Given.Output == Format::Json)
    printJson(R, Files, outs());
  else if (!R.Trials->empty())
    printTrials(*R.Trials, Files, outs());
  outs().flush();
  printSummary(R, Found->Hidden, Found->Linted, Found->Remarks, Given, Files);
  if (Error Failure = writePage(R, Given, Files))
    return std::move(Failure);
  return Done->Status;
}

} // namespace warplint
