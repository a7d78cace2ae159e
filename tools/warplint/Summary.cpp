#include "tools/warplint/Summary.h"
#include "project/ProjectFile.h"
#include "support/Paths.h"
#include "target/Gain.h"
#include "tools/warplint/Kernels.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/WithColor.h"
#include <map>
#include <set>

using namespace llvm;

namespace warplint {

std::string toolkitNotice(const Toolkit &Cuda) {
  if (!Cuda)
    return "no CUDA Toolkit found; using warplint's own small set of CUDA "
           "declarations";
  if (!Cuda.HasCurand)
    return "the CUDA Toolkit has no cuRAND headers; using warplint's own "
           "stand-in";
  return "";
}

void say(const Twine &Line) {
  errs() << "warplint: " << printable(Line.str()) << "\n";
}

static std::map<std::string, size_t> countByCheck(ArrayRef<Finding> Findings) {
  std::map<std::string, size_t> Counts;
  for (const Finding &F : Findings)
    ++Counts[F.Check];
  return Counts;
}

static void printHidden(ArrayRef<Finding> Hidden) {
  std::map<StringRef, double> Most;
  for (const Finding &F : Hidden)
    Most[F.Check] = std::max(Most[F.Check], F.gain());
  for (const auto &[Check, Count] : countByCheck(Hidden))
    say(formatv("{0}: {1} hidden{2}; see --pedantic", Check,
                counted(Count, "pedantic finding"),
                Most[Check] == 0
                    ? ""
                    : (Count > 1 ? ", at best " : ", ") +
                          gainPhrase(Most[Check]) + " with the fix"));
}

static void printGaps(const Report &R, const Options &Given,
                      const Sources &Files) {
  constexpr size_t MaxRepeats = 3;
  // One missing header is missed by many files.
  MapVector<StringRef, std::set<Location>> Gaps;
  std::set<StringRef> Fatal, Headers;
  for (const FileResult &File : R.Files)
    for (const Note &Gap : File.Gaps) {
      Gaps[Gap.Message].insert(Gap.At);
      if (File.Outcome == Status::Failed)
        Fatal.insert(Gap.Message);
      if (any_of(File.MissingHeaders,
                 [&](const Note &H) { return H.At == Gap.At; }))
        Headers.insert(Gap.Message);
    }
  for (const auto &[Message, Places] : Gaps)
    for (const Location &At : Places) {
      const bool Folded =
          Places.size() > (Headers.count(Message) ? 1 : MaxRepeats);
      errs() << Files.place(At) << ": ";
      (Given.Gating.AllowPartial ? WithColor::note() : WithColor::error())
          << (Fatal.count(Message) ? "file not analysed: " : "")
          << printable(Message)
          << (Folded
                  ? " (and in " + counted(Places.size() - 1, "more place") + ")"
                  : "")
          << "\n";
      if (Folded)
        break;
    }
}

static void listUnanalysed(const Report &R, const Sources &Files,
                           Arguments &Lines) {
  std::set<StringRef> Harmless;
  for (const FileResult &File : R.Files)
    for (const Note &Header : File.MissingHeaders)
      if (File.Outcome == Status::Ok && Harmless.insert(Header.Message).second)
        Lines.push_back(formatv(
            "header '{0}' was not found, but only host code needs it at {1}",
            Header.Message, Files.place(Header.At)));

  auto Tolerated = make_filter_range(R.Files, [](const FileResult &F) {
    return !F.FirstError.Message.empty() && F.Outcome == Status::Ok;
  });
  if (!Tolerated.empty())
    Lines.push_back(
        formatv("Clang rejected some code in {0}, which counts as unknown; "
                "first at {1}: {2}",
                counted(range_size(Tolerated), "file"),
                Files.place(Tolerated.begin()->FirstError.At),
                Tolerated.begin()->FirstError.Message));
  if (const std::vector<Location> Left = R.unanalysedTemplates(); !Left.empty())
    Lines.push_back(formatv(
        "{0} never instantiated, and so not analysed; first at {1}",
        counted(Left.size(), "kernel template"), Files.place(Left.front())));
  if (!R.DroppedKernels.empty())
    Lines.push_back(formatv(
        "{0} dropped by the preprocessor, and so not analysed; first at {1}",
        counted(R.DroppedKernels.size(), "kernel"),
        Files.place(R.DroppedKernels.front())));
}

static void listNotLinted(const Report &R, const Project &Linted,
                          const Options &Given, const Sources &Files,
                          Arguments &Lines) {
  constexpr size_t Shown = 5;
  MapVector<StringRef, Arguments> ByReason;
  for (const Note &Left : R.NotLinted)
    ByReason[Left.Message].push_back(isPython(Left.At.File)
                                         ? Files.place(Left.At)
                                         : Files.path(Left.At.File));
  for (const auto &[Reason, Places] : ByReason)
    Lines.push_back(
        formatv("not linted, as {0}: {1}{2}", Reason,
                join(ArrayRef(Places).take_front(Shown), ", "),
                Places.size() > Shown
                    ? formatv(" and {0:N} more, which --format json lists",
                              Places.size() - Shown)
                          .str()
                    : ""));
  if (!Linted.Excluded.empty())
    Lines.push_back(formatv("{0} excludes {1}",
                            Given.Run.Inputs.Exclude.empty()
                                ? StringRef(ProjectFileName)
                                : "the run",
                            counted(Linted.Excluded.size(), "file")));
}

static void printGuesses(const Report &R, const Sources &Files) {
  constexpr size_t Shown = 8;
  SetVector<std::string, Arguments, std::set<std::string>> Ninjas, Guesses;
  for (const FileResult &File : R.Files) {
    if (!File.Ninja.empty())
      Ninjas.insert(Files.path(File.Ninja));
    bool Torch = false;
    for (StringRef Flag : File.Inferred)
      if (Flag.starts_with("-arch")) {
        Guesses.insert(Flag.str());
      } else if (Flag.ends_with("/torch/include") &&
                 Flag.consume_front("-isystem")) {
        Guesses.insert("PyTorch's flags, for " +
                       Files.path(Flag.drop_back(8).str()));
        Torch = true;
      } else if (const size_t Start = Flag.find('/');
                 Start != StringRef::npos &&
                 (!Torch || Flag.starts_with("-I") ||
                  Flag.starts_with("-iquote")) &&
                 !Flag.starts_with("--")) {
        const std::string Folder = Flag.substr(Start).str();
        Guesses.insert(Flag.take_front(Start).str() +
                       (Folder == Files.root() ? "." : Files.path(Folder)));
      }
  }
  if (!Ninjas.empty())
    say("using the commands in " + join(Ninjas, ", "));
  if (!Guesses.empty())
    say(formatv("with no compile database, inferred {0}{1}",
                join(Guesses.getArrayRef().take_front(Shown), "; "),
                Guesses.size() > Shown
                    ? "; and more, which 'warplint doctor' shows"
                    : ""));
}

static void listBuild(const Report &R, const Sources &Files, Arguments &Lines) {
  MapVector<StringRef, std::vector<StringRef>> Failures;
  const Location *Timed = nullptr;
  size_t Unmatched = 0;
  for (const FileResult &File : R.Files) {
    if (!File.NotCompiled.empty())
      Failures[File.NotCompiled].push_back(File.File);
    if (!Timed && File.TimedInDebugBuild.Line)
      Timed = &File.TimedInDebugBuild;
    Unmatched += File.KernelsUnmatched;
  }
  constexpr size_t MaxReasons = 3;
  for (const auto &[Reason, Units] :
       Failures.getArrayRef().take_front(MaxReasons))
    Lines.push_back(
        formatv("'{0}'{1} not compiled, so spills are not known and arrays are "
                "judged by the model: {2}",
                Files.path(Units.front().str()),
                Units.size() > 1
                    ? " and " + counted(Units.size() - 1, "more file") + " were"
                    : " was",
                Reason));
  if (Failures.size() > MaxReasons)
    Lines.push_back(formatv(
        "more files were not compiled, for {0}; --format json has them all",
        counted(Failures.size() - MaxReasons, "other reason")));
  if (Unmatched)
    Lines.push_back(formatv(
        "ptxas's report lacks {0}, whose arrays are judged by the model",
        counted(Unmatched, "kernel")));
  if (Timed)
    Lines.push_back(
        formatv("the launch at {0} is timed, but built with -G, which turns "
                "optimisation off; time a build without it",
                Files.place(*Timed)));
}

static void listNotSearched(const Report &R, const Options &Given,
                            const Sources &Files, Arguments &Lines) {
  std::vector<Note> All;
  for (const FileResult &File : R.Files)
    append_range(All, File.NotSearched);
  if (All.empty())
    return;
  const std::set<Note> Sorted(All.begin(), All.end());
  Lines.push_back(formatv("{0} not checked for races or skipped barriers{1}",
                          counted(All.size(), "kernel"),
                          Given.Verbose ? "" : " (--verbose says why)"));
  if (Given.Verbose)
    for (const Note &N : Sorted)
      Lines.push_back(formatv("  {0}: {1}", Files.place(N.At), N.Message));
}

/// What silence may hide, though it does not fail the run.
static Arguments unseen(const Report &R, const Project &Linted,
                        const Options &Given, const Sources &Files) {
  Arguments Lines;
  listUnanalysed(R, Files, Lines);
  listBuild(R, Files, Lines);
  listNotSearched(R, Given, Files, Lines);
  append_range(Lines, remarksOnRecord(R, Files));
  for (const Job &Unit : Linted.Jobs)
    if (const std::string Notice = toolkitNotice(
            isPython(Unit.File) ? findToolkit() : Unit.Command.Cuda);
        Unit.Problem.empty() && !R.Files.empty() && !Notice.empty() &&
        !is_contained(Lines, Notice))
      Lines.push_back(Notice);
  listNotLinted(R, Linted, Given, Files, Lines);
  size_t Accesses = 0, Known = 0, Calls = 0;
  for (const FileResult &File : R.Files) {
    Accesses += File.Accesses;
    Known += File.AccessesKnown;
    Calls += File.CallsWithoutBody;
  }
  if (Known < Accesses || Calls || (Accesses && Given.Verbose))
    Lines.push_back(formatv(
        "the address is known for {0:N} of {1:N} {2}{3}", Known, Accesses,
        Accesses == 1 ? "access" : "accesses",
        Calls ? "; " + counted(Calls, "call") + " with no body to follow"
              : ""));
  return Lines;
}

static std::string totals(const Report &R, const Options &Given) {
  size_t Kernels = 0, Skipped = 0, Incomplete = 0;
  for (const FileResult &File : R.Files) {
    Kernels += File.Kernels;
    Skipped += File.KernelsSkipped;
    Incomplete += File.Outcome != Status::Ok;
  }
  std::string Text =
      formatv("{0} in {1} of {2}", counted(R.Findings.size(), "finding"),
              counted(Kernels, "kernel"), counted(R.Files.size(), "file"));
  if (Skipped)
    Text += "; " + counted(Skipped, "kernel") + " skipped";
  if (Incomplete)
    Text +=
        "; " + counted(Incomplete, "file") + " not fully analysed" +
        (Given.Gating.AllowPartial ? "" : " (--allow-partial accepts that)");
  return Text;
}

void printSummary(const Report &R, ArrayRef<Finding> Hidden,
                  const Project &Linted, const Arguments &Remarks,
                  const Options &Given, const Sources &Files) {
  // Inferred flags may be why code was not analysed.
  if (Given.Verbose || (!R.complete() && !Given.Quiet))
    printGuesses(R, Files);
  printGaps(R, Given, Files);
  if (Given.Statistics)
    for (const auto &[Check, Count] : countByCheck(R.Findings))
      errs() << formatv("{0,6} {1}\n", Count, Check);
  if (Given.Quiet)
    return;

  const Arguments Unseen = unseen(R, Linted, Given, Files);
  Arguments Last = {totals(R, Given)};
  if (!Hidden.empty() && !Given.Verbose)
    Last.push_back("--pedantic shows " +
                   counted(Hidden.size(), "hidden finding"));
  if (R.Findings.empty() && R.complete() && !Given.Verbose && !Given.Fix) {
    if (!Unseen.empty())
      say(join(Unseen, "; "));
    append_range(Last, Remarks);
  } else {
    for (const std::string &Line : concat<const std::string>(Unseen, Remarks))
      say(Line);
    if (Given.Verbose)
      printHidden(Hidden);
  }
  if (Given.Output != Format::Concise && !R.Trials)
    printKernelLists(R, Files);
  say(join(Last, "; "));
}

} // namespace warplint
