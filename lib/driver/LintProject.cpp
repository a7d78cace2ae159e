#include "driver/LintProject.h"
#include "driver/LintUnit.h"
#include "driver/PythonUnits.h"
#include "driver/Settings.h"
#include "finding/Savings.h"
#include "finding/Sources.h"
#include "finding/Transfer.h"
#include "frontend/Compile.h"
#include "frontend/Preambles.h"
#include "project/Inference.h"
#include "project/ProjectFile.h"
#include "record/RecordFile.h"
#include "support/Paths.h"
#include "target/Target.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;
using clang::tidy::ClangTidyOptions;

namespace warplint {

static std::string keyOf(const Job &Unit, const Imports &Told,
                         const ClangTidyOptions &Values, const Record &Launches,
                         const RunOptions &Given, const Cache &Store) {
  return Store.key({"result", Unit.source(), Unit.directory(),
                    join(Unit.Command.Flags, "\n"), configurationAsText(Values),
                    Told.text(), Given.Target ? cacheKeyOf(*Given.Target) : "",
                    Given.Compile ? compileKey(Unit) : "",
                    Unit.Command.DebugsDevice ? "-G" : "", Launches.digest(),
                    Given.Outlines ? "outline" : "",
                    Given.Dump ? (Given.Dump->AsJson ? "json " : "dump ") +
                                     Given.Dump->Kernel
                               : ""});
}

/// Never null.
static Expected<SharedRecord> recordFor(const Job &Unit,
                                        const RunOptions &Given) {
  static const SharedRecord None = std::make_shared<Record>();
  if (Given.Launches || Unit.Launches.empty())
    return Given.Launches ? Given.Launches : None;
  return loadRecord(Unit.Launches);
}

/// Keeps what concerns the files that \p Unit was run for.
static void narrow(Report &R, const Job &Unit) {
  if (Unit.OnlyFor.empty())
    return;
  auto Wanted = [&](const Location &At) {
    return is_contained(Unit.OnlyFor, At.File);
  };
  erase_if(R.Findings, [&](const Finding &F) {
    return !Wanted(F.At) && none_of(F.Sites, Wanted);
  });
  erase_if(R.Models, [&](const Note &Model) { return !Wanted(Model.At); });
  erase_if(R.UnusedTemplates, std::not_fn(Wanted));
  erase_if(R.DroppedKernels, std::not_fn(Wanted));
}

/// These change no stored result, so a run with others finds it in the cache.
static void applyOptions(Report &R, const RunOptions &Given,
                         ArrayRef<StringRef> TurnedOff) {
  erase_if(R.Findings,
           [&](const Finding &F) { return is_contained(TurnedOff, F.Check); });
  for (Finding &F : R.Findings)
    F.Wanted = {Given.MinGain.value_or(F.Wanted.MinGain),
                Given.Pedantic || F.Wanted.ShowsPedantic,
                {TurnedOff.begin(), TurnedOff.end()}};
}

static void addGuesses(FileResult &File, const Job &Unit) {
  const Guesses &Guessed = Unit.Guessed;
  File.Inferred = Guessed.Flags;
  File.Ninja = Unit.Ninja;
  // A build that gives it to nvcc knows better.
  File.UsesHip &= Unit.Inferred && Unit.Ninja.empty();
  const Sources Files(canonicalPath("."));
  for (const Note &Header : File.MissingHeaders)
    for (Note &Gap : File.Gaps)
      if (const auto It = Guessed.Undecided.find(Header.Message);
          It != Guessed.Undecided.end() && Gap.At == Header.At) {
        constexpr size_t Shown = 4;
        Gap.Message.resize(Gap.Message.rfind("; ") + 2);
        for (const auto &[I, Path] :
             enumerate(ArrayRef(It->second).take_front(Shown)))
          Gap.Message += (I ? " or '" : "it may be '") + Files.path(Path) + "'";
        Gap.Message += It->second.size() > Shown ? " or another" : "";
        Gap.Message += ", which differ; choose with -I";
      }
}

static void showProgress(size_t Done, size_t All, StringRef File) {
  if (!sys::Process::StandardErrIsDisplayed())
    return;
  errs() << "\r\033[K";
  if (Done < All)
    errs() << "[" << Done << "/" << All << "] "
           << printable(sys::path::filename(File).take_front(60));
}

namespace {

/// The units of a run, and their latest reports.
struct Run {
  MutableArrayRef<Job> Jobs;
  const RunOptions &Given;
  const Overlay &Texts;
  std::optional<Cache> Store;
  std::vector<const Settings::Chosen *> Values;
  std::vector<SharedRecord> Records;
  std::vector<Report> Reports;

  /// Lints those of \p Wanted whose result is not in the cache.
  void lint(ArrayRef<size_t> Wanted, ArrayRef<Imports> Told);
  /// Lints again, without a doubtful guess, those that it may have cost code.
  void withdrawGuesses(ArrayRef<size_t> Wanted, ArrayRef<Imports> Told);
  /// What ptxas says of \p Unit, from the cache if it is there.
  Expected<std::string> compile(const Job &Unit);
  std::string logKey(const Job &Unit) const {
    return Store->key({"ptxas", compileKey(Unit)});
  }
};

} // namespace

Expected<std::string> Run::compile(const Job &Unit) {
  if (!Texts.empty())
    return createStringError("nvcc cannot read edits that are not saved");
  if (const auto Stored = Store ? Store->find(logKey(Unit)) : std::nullopt)
    return Stored->Payload;
  // The rest of the unit's time is for linting it.
  Expected<Compilation> Made = compileDeviceCode(
      Unit, llvm::divideCeil(Given.Limits.Seconds * uint64_t{4}, 5));
  if (!Made)
    return Made.takeError();
  return std::move(Made->Log);
}

void Run::lint(ArrayRef<size_t> Wanted, ArrayRef<Imports> Told) {
  auto Key = [&](size_t N) {
    return keyOf(Jobs[N], Told[N], Values[N]->Values, *Records[N], Given,
                 *Store);
  };
  std::vector<const Job *> Pending;
  for (const size_t N : Wanted) {
    const auto Stored = Store ? Store->find(Key(N)) : std::nullopt;
    if (std::optional<Report> Old =
            Stored ? unpack(Stored->Payload) : std::nullopt)
      Reports[N] = std::move(*Old);
    else
      Pending.push_back(&Jobs[N]);
  }
  if (Pending.empty())
    return;

  showProgress(0, Pending.size(), "");
  auto Lint = [&](size_t I, const Preamble &Shared) {
    const size_t N = Pending[I] - Jobs.data();
    std::string Log, NotCompiled;
    if (Given.Compile)
      if (Error Failure = compile(Jobs[N]).moveInto(Log))
        NotCompiled = toString(std::move(Failure));
    const Machine For{
        Given.Target,
        parsePtxasLog(
            Log, is_contained(Jobs[N].Command.Flags, "-D__CUDACC_RDC__") ||
                     is_contained(Jobs[N].Command.Flags, "-D__CUDACC_EWP__")),
        Records[N]};
    std::string Manifest;
    auto LintWith = [&](const Preamble &Start) {
      const auto Files = makeIntrusiveRefCnt<InputLog>(Texts, Start.Files);
      Report Made = lintUnit(Jobs[N], Told[N], Values[N]->Values, For, Given,
                             Start, Files);
      Manifest = Files->manifest(Start.Manifest);
      return Made;
    };
    Report Result = LintWith(Shared);
    // Another run may have pruned the preamble meanwhile.
    if (!Shared.empty() && Result.Files.front().Outcome == Status::Failed)
      Result = LintWith({});

    Result.Files.front().NotCompiled = NotCompiled;
    std::string Packed = pack(std::move(Result));
    // A compile may fail for a reason that the manifest does not have.
    if (!Store || !NotCompiled.empty())
      return Packed;
    Store->store(Key(N), {Manifest, Packed});
    if (Given.Compile)
      Store->store(logKey(Jobs[N]), {Manifest, Log});
    return Packed;
  };
  size_t Done = 0;
  runWithPreambles(
      Pending, Store ? &*Store : nullptr, Given.Limits, Lint,
      [&](size_t I, Expected<std::string> Packed) {
        const Job &Unit = *Pending[I];
        Reports[&Unit - Jobs.data()] =
            Packed ? unpack(*Packed).value_or(failedReport(
                         Unit.File, "its worker's answer was cut short"))
                   : failedReport(Unit.File, toString(Packed.takeError()));
        showProgress(++Done, Pending.size(), Unit.File);
      });
  if (Store)
    Store->prune();
}

void Run::withdrawGuesses(ArrayRef<size_t> Wanted, ArrayRef<Imports> Told) {
  auto Loss = [](const Report &R) {
    const FileResult &File = R.Files.front();
    return std::tuple(File.Outcome, File.KernelsSkipped, File.Gaps.size(),
                      !File.FirstError.Message.empty());
  };
  for (const Doubt About : Doubts) {
    std::map<size_t, std::pair<Job, Report>> Before;
    for (const size_t N : Wanted)
      if (const FileResult &File = Reports[N].Files.front();
          File.Errors > File.MissingHeaders.size() &&
          (File.Outcome == Status::Ok ? !File.FirstError.Message.empty()
                                      : File.MissingHeaders.empty()))
        if (Job Other = Jobs[N]; guessAgain(About, Other))
          Before[N] = {std::exchange(Jobs[N], std::move(Other)),
                       std::move(Reports[N])};
    lint(to_vector(make_first_range(Before)), Told);
    for (auto &[N, Old] : Before)
      if (Loss(Old.second) <= Loss(Reports[N]))
        std::tie(Jobs[N], Reports[N]) = std::move(Old);
  }
}

Expected<std::vector<Report>>
lintEach(std::vector<Job> Jobs, const RunOptions &Given, const Overlay &Texts) {
  const auto Disk = fileSystemWith(Texts);
  Settings Chosen(Given, Disk);
  std::optional<Cache> Store;
  if (!Given.NoCache)
    if (Error Failure = Cache::open(Texts).moveInto(Store))
      errs() << "warplint: running without a cache: "
             << printable(toString(std::move(Failure))) << "\n";
  PythonUnits Python;
  if (Error Failure =
          Python.expand(Jobs, Given, Texts, Store ? &*Store : nullptr)
              .moveInto(Jobs))
    return std::move(Failure);

  Run All{Jobs,
          Given,
          Texts,
          std::move(Store),
          {},
          {},
          std::vector<Report>(Jobs.size())};
  std::vector<size_t> Wanted;
  for (const auto &[N, Unit] : enumerate(Jobs)) {
    Expected<const Settings::Chosen &> Own = Chosen.forFile(Unit.home());
    if (!Own)
      return Own.takeError();
    All.Values.push_back(&*Own);
    if (Error Failure =
            recordFor(Unit, Given).moveInto(All.Records.emplace_back()))
      return std::move(Failure);
    // Another revision may have other settings.
    if (ExtraArguments Extra = Own->extraArguments();
        Unit.Problem.empty() && !(Extra == Unit.Extra)) {
      Unit.Extra = std::move(Extra);
      Unit.translate();
    }
    if (!Unit.Problem.empty())
      All.Reports[N] = failedReport(Unit.File, Unit.Problem);
    else if (!Disk->exists(Unit.File))
      All.Reports[N] = failedReport(
          Unit.File,
          "the file does not exist; generate it, or the database again");
    else
      Wanted.push_back(N);
  }
  std::vector<Imports> Told(Jobs.size());
  if (Jobs.size() == 1)
    Told.front().TriesAll = Jobs.front().AmongAll;
  All.lint(Wanted, Told);
  All.withdrawGuesses(Wanted, Told);

  // What each unit offers does not depend on what it is told, so twice will do.
  if (Jobs.size() > 1) {
    // A string is a whole program.
    for (const auto &[Unit, Result] : zip(Jobs, All.Reports))
      if (!Unit.Origin.empty())
        Result.Linked = {};
    Told = link(Jobs, All.Reports);
    erase_if(Wanted, [&](size_t N) { return Told[N].empty(); });
    All.lint(Wanted, Told);
  }

  for (const auto &[Unit, Own, Result] : zip(Jobs, All.Values, All.Reports)) {
    narrow(Result, Unit);
    applyOptions(Result, Given, Own->TurnedOff);
    addGuesses(Result.Files.front(), Unit);
  }
  return std::move(Python).fold(std::move(All.Reports));
}

Expected<Report> lintProject(std::vector<Job> Jobs, const RunOptions &Given,
                             const Overlay &Texts) {
  std::set<SharedRecord> Records;
  for (const Job &Unit : Jobs) {
    Expected<SharedRecord> Own = recordFor(Unit, Given);
    if (!Own)
      return Own.takeError();
    Records.insert(*Own);
  }
  auto Reports = lintEach(std::move(Jobs), Given, Texts);
  if (!Reports)
    return Reports.takeError();
  // The header filter does not hide a file that the user has named.
  StringSet<> Named;
  for (const std::string &Path : Given.Inputs.Paths)
    Named.insert(canonicalPath(Path));
  auto IsNamed = [&](const Location &At) { return Named.contains(At.File); };
  ProjectFiles Projects(Given.Inputs.Exclude);
  auto IsExcluded = [&](const Location &At) {
    return Projects.excludes(At.File);
  };
  for (const auto &[Number, Unit] : enumerate(*Reports)) {
    for (Outline &Own : Unit.Outlines)
      Own.Unit = Number;
    // A source that hipify converts has CUDA's headers, and AMD's intrinsics.
    if (!Unit.complete() && Unit.Files.front().UsesHip &&
        !Named.contains(Unit.Files.front().File)) {
      const Location At{Unit.Files.front().File, 1, 1};
      Unit = {};
      Unit.NotLinted = {{At, HipReason.str()}};
    }
    erase_if(Unit.Findings, [&](const Finding &F) { return IsExcluded(F.At); });
    erase_if(Unit.UnusedTemplates, IsExcluded);
    erase_if(Unit.DroppedKernels, IsExcluded);
    for (Finding &F : Unit.Findings)
      F.Filtered &= !IsNamed(F.At) && none_of(F.Sites, IsNamed);
  }
  Report All = merge(std::move(*Reports));
  settleRecorded(All, Records);
  return All;
}

} // namespace warplint
