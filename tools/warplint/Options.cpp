#include "tools/warplint/Options.h"
#include "Config.h"
#include "record/RecordFile.h"
#include "support/Paths.h"
#include "target/Gain.h"
#include "target/Target.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Threading.h"

using namespace llvm;

namespace warplint {
namespace {

cl::OptionCategory Own("warplint options");
const cl::cat In(Own);

cl::SubCommand List("list", "Print every rule");
cl::SubCommand Explain("explain", "Print a rule's page");
cl::SubCommand Doctor("doctor",
                      "Show the toolkit, database, settings and cache in use");
cl::SubCommand Compdb("compdb",
                      "Write the compile database as Clang tools need it");
cl::SubCommand Confirm("confirm",
                       "Test each finding against a profile of your program");
cl::SubCommand Recording("record",
                         "Run a command, and write down its kernels' launches");
cl::SubCommand Try("try",
                   "Run a command, and test each edit at its real launches");
cl::SubCommand Dump("dump",
                    "Print what warplint has understood of each kernel");
cl::SubCommandGroup OnProjects = {&cl::SubCommand::getTopLevel(),
                                  &Doctor,
                                  &Compdb,
                                  &Confirm,
                                  &Recording,
                                  &Try,
                                  &Dump};
cl::SubCommandGroup Linting = {&cl::SubCommand::getTopLevel(), &Confirm, &Try};
cl::SubCommandGroup Failing = {&cl::SubCommand::getTopLevel(), &Confirm};
cl::SubCommandGroup Editing = {&cl::SubCommand::getTopLevel(), &Try};
const cl::sub Lints(Linting), Fails(Failing), Records(Recording);

cl::list<std::string> Paths(cl::Positional,
                            cl::desc("[PATH...] [-- NVCC OR CLANG FLAGS]"), In,
                            cl::sub(OnProjects));
cl::opt<std::string> BuildPath(
    "p", cl::value_desc("dir"), In, cl::sub(OnProjects),
    cl::desc("The folder of compile_commands.json (default: . or build)"));
cl::opt<std::string> CheckName(cl::Positional, cl::desc("CHECK"), In,
                               cl::sub(Explain));
cl::opt<std::string>
    OutputFolder("o", cl::value_desc("dir"), cl::Required, In, cl::sub(Compdb),
                 cl::desc("The folder to write compile_commands.json in"));

cl::opt<std::string>
    KernelName("kernel", cl::value_desc("name"), In, cl::sub(Dump),
               cl::desc("Only this kernel, in all its instantiations"));

cl::opt<Format> Output(
    "format", cl::desc("What to print"), In, Lints, cl::sub(Dump),
    cl::values(
        clEnumValN(Format::Text, "text",
                   "Warnings as a compiler gives them (default)"),
        clEnumValN(Format::Concise, "concise", "One line for each finding"),
        clEnumValN(Format::Json, "json", "One JSON object"),
        clEnumValN(Format::Sarif, "sarif", "SARIF 2.1.0"),
        clEnumValN(Format::GitHub, "github", "GitHub Actions annotations"),
        clEnumValN(Format::GitLab, "gitlab", "A GitLab Code Quality report")));
cl::opt<bool> Verbose("verbose", In, Lints,
                      cl::desc("Also print each finding's evidence, guesses "
                               "and estimate, and what the run inferred"));
cl::opt<bool> Quiet("quiet", In, Lints, Records,
                    cl::desc("Print findings and errors, and no summary"));
cl::list<std::string> Exclude("exclude", cl::value_desc("glob"), In,
                              cl::sub(OnProjects),
                              cl::desc("Leave out these files or folders, as "
                                       "in 'third_party' or '*/test_*.cu'"));
cl::list<std::string>
    Checks("checks", cl::value_desc("globs"), In, Lints,
           cl::desc("Turn checks on or off, as in '-*,cuda-local-array'"));
cl::opt<bool>
    Pedantic("pedantic", In, Lints,
             cl::desc("Also report findings whose fix should gain little"));
cl::opt<std::string> MinGain(
    "min-gain", cl::value_desc("x"), In, Lints,
    cl::desc(
        "Warn if a fix should make its kernel x times faster (default: 1.15)"));
cl::opt<Order>
    Sort("sort", cl::desc("The order of the findings"), In, Fails,
         cl::values(clEnumValN(Order::File, "file",
                               "By file and line (default with no record)"),
                    clEnumValN(Order::Gain, "gain",
                               "The largest predicted gain first")));
cl::opt<std::string> Target("target", cl::value_desc("gpu|file"), In, Lints,
                            cl::sub(Dump),
                            cl::desc("Estimate for this GPU, or the one in "
                                     "these results of warplint-validate"));
cl::opt<bool>
    SystemHeaders("system-headers", In, Lints, cl::sub(Dump),
                  cl::desc("Also lint the kernels in system headers"));
cl::opt<bool> ExitZero("exit-zero", In, Fails,
                       cl::desc("Do not fail because of findings"));
cl::opt<bool>
    AllowPartial("allow-partial", In, Fails,
                 cl::desc("Do not fail because code was not analysed"));
cl::opt<bool>
    ApplyFixes("fix", In, cl::sub(Editing),
               cl::desc("Apply the fixes that cannot change a result"));
cl::opt<bool>
    UnsafeFixes("unsafe-fixes", In, cl::sub(Editing),
                cl::desc("Apply those, and the fixes that assume something"));
cl::opt<bool>
    FixDiff("fix-diff", In,
            cl::desc("Print the fixes as a unified diff, and change no file"));
cl::opt<bool> Statistics("statistics", In, Fails,
                         cl::desc("Count the findings by check"));
cl::opt<bool> Compile(
    "compile", In, Lints,
    cl::desc("Have nvcc compile each unit, and use what ptxas reports"));
cl::opt<bool> NoCache("no-cache", In, Lints, Records,
                      cl::desc("Neither read nor write the cache"));
cl::opt<std::string>
    BaselinePath("baseline", cl::value_desc("file"), In, Lints,
                 cl::desc("Leave out the findings that this file lists"));
cl::opt<std::string> WriteBaseline(
    "write-baseline", cl::value_desc("file"), In,
    cl::desc("List the findings in this file, and do not fail on them"));
cl::opt<std::string>
    Diff("diff", cl::value_desc("rev"), In, Lints,
         cl::desc("Report only what is new or worse since this git revision"));
cl::opt<std::string>
    Shard("shard", cl::value_desc("i/n"), cl::init("1/1"), In, Lints,
          cl::desc("Lint only the i-th of n parts of the units"));
cl::opt<unsigned>
    Jobs("j", cl::value_desc("n"), cl::Prefix, In, Lints, Records,
         cl::desc("Units to lint at once (default: one for each core)"));
cl::opt<unsigned> Timeout(
    "timeout", cl::value_desc("seconds"), cl::init(600), In, Lints, Records,
    cl::desc("Give up on a unit after this long (default: 600; 0: never)"));
cl::opt<unsigned> MaxMemory(
    "max-memory", cl::value_desc("MiB"), cl::init(8192), In, Lints, Records,
    cl::desc("Give up on a unit that needs more (default: 8192; 0: never)"));
cl::opt<std::string> Html("html", cl::value_desc("file"), In, Lints,
                          cl::desc("Also write the findings as one web page"));

cl::opt<std::string> LaunchesPath(
    "launches", cl::value_desc("file"), In, Lints, cl::sub(Dump),
    cl::desc("Estimate for the launches in this file of 'warplint record'"));
cl::opt<std::string> RecordPath(
    "o", cl::value_desc("file"), In, Records,
    cl::desc("The file to write (default: the project's Launches, or "
             "warplint-launches.json)"));
cl::opt<std::string>
    PatchPath("patch", cl::value_desc("file"), In, cl::sub(Try),
              cl::desc("Try this unified diff in place of warplint's edits"));
cl::opt<bool>
    Rerun("rerun", In, cl::sub(Try),
          cl::desc("If an edit faults or hangs, run the command again "
                   "without it"));

cl::opt<std::string> ProfilePath(
    "profile", cl::value_desc("file"), In, cl::sub(Confirm),
    cl::desc("Nsight Compute's source page as CSV, or an .ncu-rep"));
cl::opt<bool> Run("run", In, cl::sub(Confirm),
                  cl::desc("Profile the program that follows '--'"));
cl::opt<bool>
    PrintCommand("print-command", In, cl::sub(Confirm),
                 cl::desc("Print the ncu commands that --run would run"));

/// pre-commit puts its file names last, even after `--`.
void moveFilesFromFlags(Request &Inputs) {
  Arguments &Flags = *Inputs.Flags;
  auto IsFile = [&](size_t I) {
    return is_contained({".cu", ".cuh", ".py"},
                        sys::path::extension(Flags[I])) &&
           sys::fs::is_regular_file(Flags[I]) &&
           !(I && is_contained({"-include", "--include", "--pre-include",
                                "-imacros", "-c"},
                               Flags[I - 1]));
  };
  for (; !Flags.empty() && IsFile(Flags.size() - 1); Flags.pop_back())
    Inputs.Paths.push_back(Flags.back());
}

} // namespace

Expected<Options> parseOptions(ArrayRef<const char *> Line) {
  Options Result;
  const ArrayRef<const char *> Ours =
      Line.take_until([](StringRef Word) { return Word == "--"; });
  if (Ours.size() < Line.size())
    Result.Run.Inputs.Flags.emplace(Ours.end() + 1, Line.end());

  for (cl::SubCommand *Command :
       {&cl::SubCommand::getTopLevel(), &List, &Explain, &Doctor, &Compdb,
        &Confirm, &Recording, &Try, &Dump})
    cl::HideUnrelatedOptions(Own, *Command);
  cl::SetVersionPrinter([](raw_ostream &Out) {
    Out << "warplint " WARPLINT_VERSION " (LLVM " LLVM_VERSION_STRING ")\n";
  });
  if (!cl::ParseCommandLineOptions(
          Ours.size(), Ours.data(),
          "Finds CUDA bugs and slow code in source code.\n\n"
          "Exit status: 0 clean, 1 findings, 2 wrong usage or code that was "
          "not analysed.\n",
          &errs()))
    return createStringError(
        "see 'warplint --help'; the compiler's flags go after '--'");

  Result.Command = List        ? Action::List
                   : Explain   ? Action::Explain
                   : Doctor    ? Action::Doctor
                   : Compdb    ? Action::Compdb
                   : Confirm   ? Action::Confirm
                   : Recording ? Action::Record
                   : Try       ? Action::Try
                   : Dump      ? Action::Dump
                               : Action::Lint;
  Result.Operand = Explain     ? CheckName.getValue()
                   : Dump      ? KernelName.getValue()
                   : Recording ? RecordPath.getValue()
                               : OutputFolder.getValue();
  Result.Run.Inputs.Paths = Paths;
  Result.Run.Inputs.BuildPath = BuildPath;
  Result.Run.Inputs.Exclude = Exclude;
  Result.Verbose = Verbose;
  Result.Quiet = Quiet;
  Result.Output = Output;
  Result.Run.Checks = join(Checks, ",");
  Result.Run.Pedantic = Pedantic;
  Result.Run.MinGain = parseGain(MinGain);
  Result.Sort = Sort;
  Result.TargetName = Target;
  Result.Run.SystemHeaders = SystemHeaders;
  Result.ExitZero = ExitZero;
  Result.Gating.AllowPartial = AllowPartial;
  Result.Statistics = Statistics;
  Result.Run.Compile = Compile;
  Result.Run.NoCache = NoCache;
  Result.Fix = ApplyFixes || UnsafeFixes || FixDiff;
  Result.Fixing.FixDiff = FixDiff;
  Result.Fixing.UnsafeFixes = UnsafeFixes;
  Result.Run.Limits = {hardware_concurrency(Jobs).compute_thread_count(),
                       Timeout, MaxMemory};
  Result.Gating.Baseline = BaselinePath;
  Result.Gating.WriteBaseline = WriteBaseline;
  Result.Gating.Diff = Diff;
  Result.Html = Html;
  Result.Profiling.Profile = ProfilePath;
  Result.PrintCommand = PrintCommand;
  Result.LaunchesPath = LaunchesPath;
  Result.Patch = PatchPath;
  Result.Rerun = Rerun;
  if (Run || PrintCommand || Recording || Try)
    Result.Profiling.Program =
        std::exchange(Result.Run.Inputs.Flags, {}).value_or(Arguments());

  if (Result.Run.Inputs.Flags)
    moveFilesFromFlags(Result.Run.Inputs);

  // An unset variable in a CI script must not turn the gate into another one.
  for (const cl::opt<std::string> *Given :
       {&BuildPath, &BaselinePath, &WriteBaseline, &Diff, &OutputFolder, &Html,
        &ProfilePath, &KernelName, &MinGain, &Target, &LaunchesPath,
        &RecordPath, &PatchPath})
    if (Given->getNumOccurrences() && Given->empty())
      return createStringError("the value of option '" + Given->ArgStr +
                               "' is empty");
  if (Verbose && Quiet)
    return createStringError("--verbose cannot go with --quiet");
  for (std::string &Glob : Result.Run.Inputs.Exclude) {
    if (Error Failure = GlobPattern::create(Glob).takeError())
      return createStringError("--exclude is '" + Glob +
                               "': " + toString(std::move(Failure)));
    const std::string Here = canonicalPath(".") + "/";
    if (StringRef(Glob).starts_with(Here))
      Glob.erase(0, Here.size());
    if (Glob.empty() || StringRef(Glob).starts_with("/") ||
        StringRef(Glob).starts_with("../"))
      return createStringError("--exclude is '" + Glob +
                               "'; name what lies below the working directory");
  }
  if (!MinGain.empty() && !Result.Run.MinGain)
    return createStringError("--min-gain is '" + MinGain +
                             "'; write a number of 1 or more, as in 1.5");
  if (!Target.empty())
    if (Error Failure = loadTarget(Target).moveInto(Result.Run.Target))
      return std::move(Failure);
  if (!LaunchesPath.empty())
    if (Error Failure = loadRecord(LaunchesPath).moveInto(Result.Run.Launches))
      return std::move(Failure);
  if (const auto [I, N] = StringRef(Shard).split('/');
      !to_integer(I, Result.Run.Shard, 10) ||
      !to_integer(N, Result.Run.Shards, 10) || Result.Run.Shard < 1 ||
      Result.Run.Shard > Result.Run.Shards)
    return createStringError("--shard is '" + Shard +
                             "'; write I/N with I from 1 to N, as in 2/4");
  if (!WriteBaseline.empty() && (!BaselinePath.empty() || !Diff.empty() ||
                                 Result.Run.Shards > 1 || Result.Fix))
    return createStringError(
        "--write-baseline records every finding, so it cannot "
        "go with --baseline, --diff, --shard or --fix");
  if (Compile && !Diff.empty())
    return createStringError("nvcc cannot compile the revision of --diff; with "
                             "--compile, use --baseline");
  if (FixDiff && Output != Format::Text)
    return createStringError(
        "--fix-diff prints a patch, so it cannot go with --format");
  if ((Dump || Try) && Output != Format::Text && Output != Format::Json)
    return createStringError(Twine(Dump ? "dump" : "try") +
                             " prints only text or JSON");
  if ((Recording || Try) && Result.Profiling.Program.empty())
    return createStringError(Twine(Try ? "try" : "record") +
                             " needs your command after '--'");
  if (!PatchPath.empty() && Result.Fix)
    return createStringError("--patch cannot go with --fix; apply your patch "
                             "with 'git apply'");
  if (Confirm && (ProfilePath.empty() ? Result.Profiling.Program.empty()
                                      : Run || PrintCommand))
    return createStringError(
        "confirm needs either --profile FILE, or --run or --print-command with "
        "your program after '--'");
  return Result;
}

} // namespace warplint
