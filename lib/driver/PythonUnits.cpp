#include "driver/PythonUnits.h"
#include "finding/Transfer.h"
#include "project/Inference.h"
#include "project/JobMaker.h"
#include "support/Paths.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace warplint {

PythonUnits::~PythonUnits() {
  if (!Scratch.empty())
    (void)sys::fs::remove_directories(Scratch);
}

Expected<std::string> PythonUnits::save(StringRef Text, const Cache *Store) {
  if (const std::string Path = Store ? Store->storeFile(Text, ".cu") : "";
      !Path.empty())
    return canonicalPath(Path);
  if (Scratch.empty())
    if (const std::error_code Failure =
            sys::fs::createUniqueDirectory("warplint", Scratch))
      return createStringError("cannot make a temporary folder: " +
                               Failure.message());
  const std::string Path = absolutePath(digest(Text) + ".cu", Scratch);
  if (Error Failure = writeToOutput(Path, [&](raw_ostream &Out) {
        Out << Text;
        return Error::success();
      }))
    return std::move(Failure);
  return canonicalPath(Path);
}

/// An option may hold several words, as in '-arch sm_90'.
static Arguments flagsOf(const PythonProgram &Program, StringRef Origin) {
  Arguments Flags;
  for (const std::string &Option : Program.Options)
    append_range(Flags, StringRef(Option).starts_with("-D")
                            ? Arguments{Option}
                            : splitWords(Option));
  for (const std::string &Folder : Program.Folders)
    Flags.push_back("-I" +
                    absolutePath(Folder, sys::path::parent_path(Origin)));
  return Flags;
}

Expected<std::vector<Job>> PythonUnits::expand(ArrayRef<Job> Jobs,
                                               const RunOptions &Given,
                                               const Overlay &Texts,
                                               Cache *Store) {
  const auto Disk = fileSystemWith(Texts);
  Folded.resize(Jobs.size());
  std::vector<Job> Units;
  std::vector<size_t> Owners;
  Arguments Modules;
  for (const auto &[N, Unit] : enumerate(Jobs))
    if (!isPython(Unit.File)) {
      Units.push_back(Unit);
      Parts.push_back(
          {N, Unit.Inferred && Unit.Ninja.empty() ? Unit.File : "", "", {}});
    } else if (const auto Text = Disk->getBufferForFile(Unit.File); !Text) {
      Folded[N] = failedReport(Unit.File, Text.getError().message());
    } else if (any_of(PythonKernelWords, [&](StringRef Word) {
                 return (*Text)->getBuffer().contains(Word);
               })) {
      Owners.push_back(N);
      Modules.push_back(Unit.File);
    }

  std::vector<PythonFile> Files;
  if (!Modules.empty())
    if (Error Failure = findPythonKernels(Modules, *Disk).moveInto(Files)) {
      const std::string Why = toString(std::move(Failure));
      for (const size_t N : std::exchange(Owners, {}))
        Folded[N] =
            failedReport(Jobs[N].File, "its strings could not be read: " + Why);
    }
  JobMaker Maker(Given.Inputs);
  for (const auto &[N, Found] : zip(Owners, Files)) {
    const std::string &Origin = Jobs[N].File;
    for (const auto &[At, Reason] : Found.LeftOut)
      Folded[N].NotLinted.push_back({{At.File, At.Line, At.Column}, Reason});
    for (const std::string &File : Found.Reads)
      Read.try_emplace(File, false);
    for (PythonProgram &Program : Found.Programs) {
      Expected<std::string> File = save(Program.Text, Store);
      if (!File)
        return File.takeError();
      Units.push_back(Maker.embedded(*File, Origin, Program.Compiler,
                                     flagsOf(Program, Origin)));
      Parts.push_back({N, *File, Origin, std::move(Program)});
    }
  }
  std::vector<Job *> Embedded;
  for (Job &Unit : Units)
    if (!Unit.Origin.empty())
      Embedded.push_back(&Unit);
  inferFlags(Embedded, Maker.UsualRoots, {Store, Given.Limits});
  return Units;
}

/// An edit would have to suit Python's quoting too.
static void dropFixes(std::vector<Finding> &Findings) {
  for (Finding &F : Findings)
    if (F.Repair.Edits)
      F.Repair.refuse({F.At, "it is in a Python string"});
}

static void add(FileResult &Whole, FileResult More) {
  Whole.Outcome =
      Whole.Outcome == More.Outcome ? More.Outcome : Status::Partial;
  for (const auto Count :
       {&FileResult::Kernels, &FileResult::KernelsSkipped,
        &FileResult::Accesses, &FileResult::AccessesKnown,
        &FileResult::CallsWithoutBody, &FileResult::Errors,
        &FileResult::NvccErrors, &FileResult::KernelsUnmatched})
    Whole.*Count += More.*Count;
  append_range(Whole.Gaps, More.Gaps);
  append_range(Whole.NotSearched, More.NotSearched);
  append_range(Whole.MissingHeaders, More.MissingHeaders);
  for (std::string &Flag : More.Inferred)
    if (!is_contained(Whole.Inferred, Flag))
      Whole.Inferred.push_back(std::move(Flag));
  if (Whole.FirstError.Message.empty())
    Whole.FirstError = std::move(More.FirstError);
  if (Whole.NotCompiled.empty())
    Whole.NotCompiled = std::move(More.NotCompiled);
}

std::vector<Report> PythonUnits::fold(std::vector<Report> Reports) && {
  for (const auto &[Own, R] : zip(Parts, Reports)) {
    Report &Whole = Folded[Own.Owner];
    if (!Own.Program) {
      Whole = std::move(R);
      continue;
    }
    FileResult &File = R.Files.front();
    // What it shows without those options is worth having, but is not all.
    if (const PythonPlace &At = Own.Program->At; !Own.Program->Complete) {
      Whole.NotLinted.push_back(
          {{At.File, At.Line, At.Column},
           "it has options that are put together at run time"});
      if (File.Outcome != Status::Ok || File.Errors ||
          all_of(R.Findings, std::mem_fn(&Finding::isHidden)))
        continue;
    }
    for (const PythonProgram::Run &Piece : Own.Program->Runs)
      Read[Piece.At.File] = true;
    relocate(R, [&From = Own](Location &At) {
      if (At.File != From.File)
        return;
      const PythonPlace There = From.Program->placeOf(At.Line, At.Column);
      At = {There.File, There.Line, There.Column};
    });
    dropFixes(R.Findings);
    File.File = Own.Origin;
    if (Whole.Files.empty())
      Whole.Files.push_back(std::move(File));
    else
      add(Whole.Files.front(), std::move(File));
    append_range(Whole.Findings, R.Findings);
    append_range(Whole.Analysed, R.Analysed);
    append_range(Whole.Recorded, R.Recorded);
    append_range(Whole.Outlines, R.Outlines);
    for (const auto List : Report::Places)
      append_range(Whole.*List, R.*List);
  }

  // A file that Python compiles is linted as Python has it. Alone, it may lack
  // what Python puts before it.
  for (const Part &Own : Parts)
    if (const auto It = Read.find(Own.File); !Own.Program && It != Read.end()) {
      Report &Alone = Folded[Own.Owner];
      if (It->second) {
        Alone = {};
      } else if (!Alone.complete() || Alone.Files.front().Errors) {
        Alone = {};
        Alone.NotLinted.push_back(
            {{Own.File, 1, 1}, "Python completes it at run time"});
      }
    }
  return std::move(Folded);
}

} // namespace warplint
