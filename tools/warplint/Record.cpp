// `warplint record`: runs a command, and writes down its launches.

#include "driver/LintProject.h"
#include "driver/Loading.h"
#include "project/ProjectFile.h"
#include "record/KernelNames.h"
#include "record/RecordFile.h"
#include "support/Paths.h"
#include "tools/warplint/Commands.h"
#include "tools/warplint/Outputs.h"
#include "tools/warplint/Summary.h"
#include "trace/Command.h"
#include "trace/Trace.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace warplint {

constexpr StringLiteral UsualRecordName = "warplint-launches.json";

/// Only the source tells an integer from an address. With none, the record
/// still has grids, blocks and times.
static Expected<std::vector<Outline>> outlinesFor(const Options &Given) {
  RunOptions Run = Given.Run;
  Run.Outlines = true;
  Run.Launches = std::make_shared<Record>();
  Expected<Project> Loaded = loadProject(Run);
  if (!Loaded && Run.Inputs.Paths.empty() && Run.Inputs.BuildPath.empty()) {
    say("recording no arguments: " + toString(Loaded.takeError()));
    return std::vector<Outline>();
  }
  Expected<Report> R =
      Loaded ? lintProject(Loaded->Jobs, Run) : Loaded.takeError();
  if (!R)
    return R.takeError();
  if (!R->complete() && !Given.Quiet)
    say("some code was not analysed, and its kernels' arguments are not "
        "recorded; a plain run says why");
  return std::move(R->Outlines);
}

static void describe(const Record &Made, const LiveKernels &Ran, StringRef Path,
                     bool IsInUse) {
  uint64_t Launches = 0, Nanoseconds = 0, WithSource = 0;
  for (const RecordedKernel &K : Made.kernels()) {
    Launches += K.Count;
    Nanoseconds += K.Nanoseconds;
  }
  for (const LiveKernel &K : Ran.all()) {
    WithSource += K.launches() && !K.Sources.empty();
    if (K.IsOutdated)
      say("the program's '" + shortKernelName(K.Name) +
          "' has other parameters than the source; build it again");
  }
  say(formatv(
      "recorded {0:N} {1} of {2} ({3:N} in this source), which took {4} "
      "on the {5}",
      Launches, Launches == 1 ? "launch" : "launches",
      counted(Made.kernels().size(), "kernel"), WithSource,
      durationText(Nanoseconds), Made.device().Name));
  say("wrote '" + Path + "'" +
      (IsInUse ? ""
               : "; lint with --launches, or name it as Launches in " +
                     ProjectFileName.str()));
}

Expected<int> runRecord(const Options &Given) {
  ProjectFiles Projects;
  Expected<const ProjectFile &> Settings =
      Projects.forFile(canonicalPath(UsualRecordName));
  if (!Settings)
    return Settings.takeError();
  const std::string Path =
      !Given.Operand.empty() ? Given.Operand
      : !Settings->Launches.empty()
          ? relativeTo(Settings->Launches, canonicalPath("."))
          : UsualRecordName.str();
  if (Error Failure = checkRecordOutput(Path))
    return std::move(Failure);
  TraceOptions Tracing{Given.Profiling.Program, {}, false, Given.Quiet};
  if (Error Failure = findInjection().moveInto(Tracing.With))
    return std::move(Failure);
  if (Error Failure = findCommand(Tracing.Command).takeError())
    return std::move(Failure);
  Expected<std::vector<Outline>> Outlines = outlinesFor(Given);
  if (!Outlines)
    return Outlines.takeError();

  LiveKernels Ran(*Outlines);
  Expected<TraceResult> Done = traceCommand(Tracing, Ran);
  if (!Done)
    return Done.takeError();
  for (const std::string &Why : Done->Troubles)
    say("a process was not recorded, as " + Why);
  const Record Made = Ran.record();
  if (Made.empty()) {
    say("the command launched no kernel, so '" + Path + "' was not written");
    return Done->Status ? Done->Status : int{Trouble};
  }
  if (Error Failure = writeToOutput(canonicalPath(Path), [&](raw_ostream &Out) {
        printRecord(Made, Out);
        return Error::success();
      }))
    return createStringError("cannot write " + toString(std::move(Failure)));
  if (!Given.Quiet)
    describe(Made, Ran, Path,
             canonicalPath(Path) == canonicalPath(Settings->Launches));
  return Done->Status;
}

} // namespace warplint
