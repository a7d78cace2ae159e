#include "confirm/Ncu.h"
#include "finding/Sources.h"
#include "support/Programs.h"
#include "support/TemporaryFolder.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace warplint {
namespace {

using Words = std::vector<std::string>;
using Recorder = Words(const ProfileRequest &Asked, const std::string &Report);
using Exporter = Words(const std::string &Report);

Words recordCommand(const ProfileRequest &Asked, const std::string &Report) {
  // ncu counts launches by name, so only mangled names give each instantiation
  // its own first three. An extern "C" kernel has its plain name.
  std::string Names = "^(" + join(Asked.Kernels, "|") + ")$";
  for (const std::string &Kernel : Asked.Kernels)
    Names += "|" + utostr(Kernel.size()) + Kernel;
  Words Line = {"ncu",
                "--clock-control",
                "none",
                "--section",
                "SourceCounters",
                "--import-source",
                "yes",
                "--target-processes",
                "all",
                "--kernel-name-base",
                "mangled",
                "--kernel-id",
                "::regex:(" + Names + "):^[123]$",
                "-f",
                "-o",
                Report};
  append_range(Line, Asked.Program);
  return Line;
}

Words exportCommand(const std::string &Report) {
  return {"ncu",       "-i",   Report, "--page", "source", "--print-source",
          "cuda,sass", "--csv"};
}

/// One pass over every launch, with the caches as the program leaves them.
Words timeCommand(const ProfileRequest &Asked, const std::string &Report) {
  Words Line = {"ncu",
                "--clock-control",
                "none",
                "--cache-control",
                "none",
                "--metrics",
                "gpu__time_duration.sum",
                "--target-processes",
                "all",
                "--launch-count",
                utostr(MaxTimedLaunches),
                "-f",
                "-o",
                Report};
  append_range(Line, Asked.Program);
  return Line;
}

Words exportTimesCommand(const std::string &Report) {
  return {"ncu", "-i", Report, "--csv", "--print-units", "base"};
}

/// LLVM's own quoting leaves `|`, `;` and backquotes to the shell.
std::string forShell(const Words &Line) {
  return join(map_range(Line,
                        [](const std::string &Word) {
                          if (!Word.empty() && all_of(Word, [](char C) {
                                return isAlnum(C) ||
                                       StringRef("-_./,=+:").contains(C);
                              }))
                            return Word;
                          return "'" + join(split(Word, '\''), R"('\'')") + "'";
                        }),
              " ");
}

Expected<Finished> runNcu(const Words &Line, StringRef Otherwise) {
  const ErrorOr<std::string> Program = sys::findProgramByName("ncu");
  if (!Program)
    return createStringError(
        "ncu, Nsight Compute's profiler, is not on PATH; install it, or " +
        Otherwise);
  return runProgram(*Program, Line, {std::nullopt, 0, /*JoinsErrors=*/true});
}

Expected<std::string> exportReport(const std::string &Report,
                                   Exporter Command) {
  const Words Line = Command(Report);
  Expected<Finished> Done = runNcu(
      Line, "where it is installed run: " + forShell(Line) + " > profile.csv");
  if (!Done)
    return Done.takeError();
  if (Done->Status)
    return createStringError("ncu cannot read '" + Report +
                             "'; record it again. It says: " +
                             StringRef(Done->Output).trim().take_front(300));
  return std::move(Done->Output);
}

Expected<std::string> record(const ProfileRequest &Asked, Recorder Command,
                             Exporter Export) {
  Expected<TemporaryFolder> Folder = TemporaryFolder::make();
  if (!Folder)
    return Folder.takeError();
  const std::string Report = Folder->path() + "/profile.ncu-rep";

  Expected<Finished> Done = runNcu(
      Command(Asked, Report),
      "use --print-command for the commands to run on a machine that has it");
  if (!Done)
    return Done.takeError();
  for (const StringRef Line : split(StringRef(Done->Output).rtrim(), '\n'))
    errs() << "ncu: " << printable(Line.rtrim()) << "\n";
  if (StringRef(Done->Output).contains("ERR_NVGPUCTRPERM"))
    return createStringError(
        "ncu has no permission to read the GPU's counters; run it as root, or "
        "load "
        "the nvidia module with NVreg_RestrictProfilingToAdminUsers=0");
  if (Done->Status)
    return createStringError("ncu or the program ended with status " +
                             Twine(Done->Status) + "; its output is above");
  // With no launch of these kernels, ncu writes no report.
  // Newer versions may compress it, and name it accordingly.
  std::error_code Failure;
  const sys::fs::directory_iterator Written(Folder->path(), Failure);
  return Written == sys::fs::directory_iterator()
             ? ""
             : exportReport(Written->path(), Export);
}

} // namespace

std::string profileCommands(const ProfileRequest &Asked) {
  const std::string Report = "warplint-profile.ncu-rep",
                    Times = "warplint-times.ncu-rep";
  return forShell(recordCommand(Asked, Report)) + "\n" +
         forShell(exportCommand(Report)) + " > warplint-profile.csv\n" +
         forShell(timeCommand(Asked, Times)) + "\n" +
         forShell(exportTimesCommand(Times)) + " >> warplint-profile.csv\n";
}

Expected<std::string> takeProfile(const ProfileRequest &Asked) {
  Expected<std::string> Page = record(Asked, recordCommand, exportCommand);
  if (!Page || Page->empty())
    return Page;
  Expected<std::string> Times = record(Asked, timeCommand, exportTimesCommand);
  if (Times)
    return *Page + "\n" + *Times;
  // A program that cannot run twice still gets its verdicts.
  errs() << "warplint: the kernels were not timed: "
         << printable(toString(Times.takeError())) << "\n";
  return Page;
}

Expected<std::string> loadProfile(StringRef Path) {
  if ((Path.ends_with(".ncu-rep") || Path.ends_with(".ncu-repz")) &&
      sys::fs::exists(Path))
    return exportReport(Path.str(), exportCommand);
  Expected<std::string> Text = readText(Path);
  if (!Text)
    return createStringError("cannot read '" + Path +
                             "': " + toString(Text.takeError()));
  return Text;
}

} // namespace warplint
