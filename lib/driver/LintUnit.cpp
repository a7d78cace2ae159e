#include "driver/LintUnit.h"
#include "checks/Rules.h"
#include "clang-tidy/ClangTidy.h"
#include "clang-tidy/ClangTidyModule.h"
#include "driver/DroppedKernels.h"
#include "driver/Settings.h"
#include "engine/Session.h"
#include "frontend/Parse.h"
#include "support/Paths.h"
#include "clang/AST/ASTContext.h"
#include "llvm/Support/xxhash.h"
#include <set>

using namespace clang;

namespace warplint {
namespace {

/// What a recorded finding has in common with clang-tidy's error for it.
using Emitted = std::tuple<std::string, std::string, std::string, unsigned>;

/// Without template arguments, which differ between instantiations.
std::string plainName(const NamedDecl &D) {
  const auto *Class = dyn_cast<CXXRecordDecl>(&D);
  const auto *Outer =
      dyn_cast<NamedDecl>(D.getDeclContext()->getRedeclContext());
  const std::string Prefix = Outer ? plainName(*Outer) : "";
  const std::string Own = isa<CXXConstructorDecl>(D)   ? "(constructor)"
                          : Class && Class->isLambda() ? "(lambda)"
                                                       : D.getNameAsString();
  return Prefix + (Prefix.empty() || Own.empty() ? "" : "::") + Own;
}

Estimate estimateOf(const Warning::Payoff &P) {
  constexpr double Microsecond = 1000;
  if (P.Gain == 0)
    return {};
  Estimate E{
      P.Gain,
      P.Alone.value_or(0),
      P.Remaining,
      P.Needs,
      nameOf(P.By).str(),
      P.Notes.front().Message,
      P.On->Name,
      P.On->Measured,
      {"the kernel", P.Before.Total / Microsecond, P.After.Total / Microsecond},
      {},
      P.Assumptions};
  for (const auto &[Unit, Before, After] :
       llvm::enumerate(P.Before.By, P.After.By))
    if (Unit != Time::Host || Before > 0)
      E.Units.push_back({nameOf(static_cast<Time::Bound>(Unit)).str(),
                         Before / Microsecond, After / Microsecond});
  return E;
}

Links linksOf(const Coverage &Covered) {
  Links Result;
  for (const auto &[Symbol, Launches] : Covered.Offered.Launches)
    Result.Launches.push_back({Symbol.str(), encode(Launches), {}});
  for (const auto &[Symbol, Summary] : Covered.Offered.Functions)
    Result.Functions.push_back({Symbol.str(), encode(Summary), Summary.Names});
  llvm::append_range(Result.WantedLaunches, Covered.WantedLaunches);
  llvm::append_range(Result.WantedFunctions, Covered.WantedFunctions);
  return Result;
}

class LintAction : public PreambleUser, public Observer {
public:
  LintAction(const Job &Unit, const Imports &Told, const Preamble &Precompiled,
             tidy::ClangTidyContext &Context,
             const tidy::ClangTidyOptions &Chosen, const Machine &For)
      : Unit(Unit), Told(Told), For(For), Precompiled(Precompiled),
        Checks(Context), Included(Chosen.HeaderFilterRegex.value_or("")),
        Excluded(Chosen.ExcludeHeaderFilterRegex.value_or("")) {
    for (const Offer &O : Told.Launches)
      llvm::append_range(Others.Launches[O.Symbol], decodeLaunches(O.Bytes));
    for (const Offer &O : Told.Functions)
      Others.Functions[O.Symbol] = decodeFunction(O.Bytes);
  }

  std::vector<std::pair<Emitted, Finding>> Candidates;
  /// Has no file until the checks have run.
  Report Result;

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef File) override {
    // The checks match only the unit itself, so nothing else need be visited.
    Compiler.getASTContext().setTraversalScope({});
    return skipHostBodies(Checks.createASTConsumer(Compiler, File));
  }

  Location locate(SourceLocation Where) {
    const SourceManager &Sources = getCompilerInstance().getSourceManager();
    const auto [Id, Offset] =
        Sources.getDecomposedLoc(Sources.getFileLoc(Where));
    const OptionalFileEntryRef File =
        Where.isValid() ? Sources.getFileEntryRefForID(Id) : std::nullopt;
    if (!File)
      return {Unit.File, 1, 1};
    std::string &Path = Paths[Id];
    // In another revision, a link may lead elsewhere.
    if (SmallString<256> Real; Path.empty())
      Path = Sources.getFileManager().getVirtualFileSystem().getRealPath(
                 File->getName(), Real)
                 ? canonicalPath(File->getName(), Unit.directory())
                 : Real.str().str();
    Location At{Path, Sources.getLineNumber(Id, Offset),
                Sources.getColumnNumber(Id, Offset)};
    if (At.Line == 1 && At.Column > 3 &&
        Sources.getBufferData(Id).starts_with("\xEF\xBB\xBF"))
      At.Column -= 3;
    return At;
  }

  /// What was parsed differs from that if it had split chevrons.
  uint64_t hashOnDisk(FileID Id) {
    const SourceManager &Sources = getCompilerInstance().getSourceManager();
    const auto [It, New] = Hashes.try_emplace(Id);
    if (!New)
      return It->second;
    if (const OptionalFileEntryRef File = Sources.getFileEntryRefForID(Id);
        File && Sources.isFileOverridden(*File))
      if (const auto Saved = Sources.getFileManager().getBufferForFile(*File))
        return It->second = llvm::xxh3_64bits((*Saved)->getBuffer());
    return It->second = llvm::xxh3_64bits(Sources.getBufferData(Id));
  }

  Edit editFor(const FixItHint &Hint) {
    const SourceManager &Sources = getCompilerInstance().getSourceManager();
    const SourceLocation From = Hint.RemoveRange.getBegin(),
                         To = Hint.RemoveRange.getEnd();
    return {locate(From),
            locate(To),
            Sources.getFileOffset(From),
            Sources.getFileOffset(To),
            Hint.CodeToInsert,
            hashOnDisk(Sources.getFileID(From))};
  }

  std::optional<std::vector<Decl *>> precompiledRoots() override {
    if (Precompiled.empty())
      return std::nullopt;
    return Precompiled.loadRoots(getCompilerInstance());
  }

  const Gpu *target() override { return For.Target ? &*For.Target : nullptr; }
  const CompiledFunctions &compiled() override { return For.Kernels; }

  const Summaries &summaries() override { return Others; }

  bool shouldTry(SourceLocation Template) override {
    return Told.TriesAll ||
           llvm::is_contained(Told.Templates, locate(Template));
  }

  /// As in clang-tidy, an empty filter matches nothing.
  bool passesHeaderFilter(SourceLocation Where) {
    const SourceManager &Sources = getCompilerInstance().getSourceManager();
    const StringRef Name = Sources.getFilename(Sources.getExpansionLoc(Where));
    return Name.empty() || Sources.isInMainFile(Where) ||
           (Included.match(Name) && !Excluded.match(Name));
  }

  Finding findingFor(StringRef Check, const Warning &W, bool ShowsPedantic) {
    Finding F;
    F.Check = Check;
    F.At = locate(W.Location);
    F.Message = W.Message;
    F.Kernel = W.Kernel->getNameAsString();
    F.Subject = W.Subject;
    F.Function = plainName(*W.Function);
    F.Cause =
        locate(W.Identity.isValid() ? W.Identity : W.Function->getLocation());
    if (W.Tried.isValid())
      F.Tried = locate(W.Tried);
    if (W.Former.first.isValid())
      std::tie(F.FormerFile, F.FormerFunction, F.FormerSubject) = std::tuple(
          locate(W.Former.first).File, plainName(*W.Kernel), W.Former.second);
    F.ShownBy = ruleNamed(Check).ShownBy;
    F.Pedantic = W.Pedantic;
    F.Minor = W.Minor;
    F.Decides = !W.GainDecides       ? Tier::Fixed
                : W.ThresholdsDecide ? Tier::GainAndThresholds
                                     : Tier::Gain;
    F.ShownIfPedantic = ShowsPedantic;
    F.ExplainedBy = W.ExplainedBy;
    F.Pays = estimateOf(W.Pays);
    F.Filtered = !passesHeaderFilter(W.Location) &&
                 llvm::none_of(W.Notes, [&](const Warning::Note &N) {
                   return passesHeaderFilter(N.Location);
                 });
    F.Kernels.assign(W.Kernels.begin(), W.Kernels.end());
    F.Size = W.Figures;
    constexpr double MaxCount = 1e18;
    F.Runs = {std::llround(std::min(W.Runs.PerWarp, MaxCount)),
              std::llround(std::min(W.Runs.Warps, MaxCount))};
    for (const SourceLocation Site : W.Sites)
      F.Sites.push_back(locate(Site));
    for (const Warning::Note &N : W.Notes)
      F.Notes.push_back({locate(N.Location), N.Message});
    F.Warp = {W.Request.Offsets, static_cast<unsigned>(W.Request.Width),
              W.Predicted, W.Ideal, W.Stores};
    if (W.Repair) {
      F.Repair = {W.Repair->Description, W.Repair->Holds.assumptions(), {}, {}};
      if (const MaybeObstacle &Why = W.Repair->Holds.refusal())
        F.Repair.refuse(
            {locate(Why->At.isValid() ? Why->At : W.Location), Why->Reason});
      for (const FixItHint &Hint : W.Repair->Edits)
        F.Repair.Edits.push_back(editFor(Hint));
    }
    for (const Warning &Part : W.Parts)
      F.Parts.push_back(findingFor(Check, Part, ShowsPedantic));
    return F;
  }

  void warned(StringRef Check, const Warning &W, bool ShowsPedantic) override {
    const SourceManager &Sources = getCompilerInstance().getSourceManager();
    const tooling::DiagnosticMessage Same(W.Message, Sources,
                                          Sources.getFileLoc(W.Location));
    Candidates.emplace_back(
        Emitted{Check, W.Message, Same.FilePath, Same.FileOffset},
        findingFor(Check, W, ShowsPedantic));
  }

  void finished(const Coverage &Covered, const ParseLog &Log) override {
    FileResult &File = Result.Files.emplace_back();
    File.File = Unit.File;
    File.Kernels = Covered.Kernels;
    File.KernelsSkipped = Covered.KernelsSkipped;
    for (const Coverage::Gap &Gap : Covered.Gaps)
      File.Gaps.push_back({locate(Gap.Location), Gap.Message});
    for (const ParseError &Header : Log.MissingHeaders)
      File.MissingHeaders.push_back({locate(Header.Location), Header.Message});
    if (!File.Gaps.empty())
      File.Outcome = Covered.Unreadable && Log.MissingHeaders.empty()
                         ? Status::Failed
                         : Status::Partial;
    if (Unit.Command.DebugsDevice && Covered.TimedLaunch.isValid())
      File.TimedInDebugBuild = locate(Covered.TimedLaunch);
    File.KernelsUnmatched = Covered.KernelsUnmatched;
    File.NvccErrors = Covered.NvccErrors;
    File.Errors = Log.Errors.size();
    if (const ParseError *Error = Covered.KernelError)
      File.FirstError = {locate(Error->Location), Error->Message};
    File.Accesses = Covered.Accesses;
    File.AccessesKnown = Covered.AccessesKnown;
    File.CallsWithoutBody = Covered.CallsWithoutBody.size();
    auto Places = [&](ArrayRef<SourceLocation> List) {
      std::vector<Location> Located;
      for (const SourceLocation At : List)
        Located.push_back(locate(At));
      return Located;
    };
    Result.UnusedTemplates = Places(Covered.UnusedTemplates);
    Result.UsedTemplates = Places(Covered.UsedTemplates);
    Result.TriedTemplates = Places(Covered.TriedTemplates);
    Result.KeptKernels = Places(Covered.Keywords);
    Result.DroppedKernels = findDroppedKernels(
        getCompilerInstance(), Unit.directory(), Result.KeptKernels);
    std::set<Note> Analysed;
    for (const FunctionDecl *Function : Covered.Analysed)
      Analysed.insert(
          {{locate(Function->getLocation()).File, 1, 1}, plainName(*Function)});
    Result.Analysed.assign(Analysed.begin(), Analysed.end());
    Result.Linked = linksOf(Covered);
  }

  const Job &Unit;
  const Imports &Told;
  const Machine &For;
  Summaries Others;
  const Preamble &Precompiled;
  tidy::ClangTidyASTConsumerFactory Checks;
  const llvm::Regex Included, Excluded;
  llvm::DenseMap<FileID, std::string> Paths;
  llvm::DenseMap<FileID, uint64_t> Hashes;
};

} // namespace

Report lintUnit(const Job &Unit, const Imports &Told,
                const tidy::ClangTidyOptions &Chosen, const Machine &For,
                const Preamble &Precompiled,
                IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files) {
  // What the header filter hides is marked instead, so that it can be counted.
  tidy::ClangTidyOptions Unfiltered = Chosen;
  Unfiltered.HeaderFilterRegex = ".*";
  Unfiltered.ExcludeHeaderFilterRegex = "";
  Tidy Run(Unfiltered);
  LintAction Action(Unit, Told, Precompiled, Run.Context, Chosen, For);
  Session::observe(&Action);
  const std::unique_ptr<CompilerInstance> Compiler =
      makeCompiler(Unit, Precompiled.path(), std::move(Files), Run.Consumer);
  if (Compiler)
    Compiler->ExecuteAction(Action);
  Session::observe(nullptr);

  const std::vector<tidy::ClangTidyError> Errors = Run.Consumer.take();
  if (Action.Result.Files.empty())
    return failedReport(
        Unit.File,
        "Clang could not parse it" +
            (Errors.empty() ? "" : ": " + Errors.front().Message.Message));
  std::set<Emitted> Survivors;
  for (const tidy::ClangTidyError &E : Errors)
    Survivors.emplace(E.DiagnosticName, E.Message.Message, E.Message.FilePath,
                      E.Message.FileOffset);
  for (auto &[Key, F] : Action.Candidates)
    if (Survivors.count(Key))
      Action.Result.Findings.push_back(std::move(F));
  return std::move(Action.Result);
}

} // namespace warplint
