#include "driver/LintUnit.h"
#include "clang-tidy/ClangTidy.h"
#include "clang-tidy/ClangTidyModule.h"
#include "driver/DroppedKernels.h"
#include "driver/Settings.h"
#include "engine/Dump.h"
#include "engine/Session.h"
#include "finding/Message.h"
#include "frontend/Parse.h"
#include "clang/AST/ASTContext.h"
#include <set>

using namespace clang;

namespace warplint {
namespace {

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
             const tidy::ClangTidyOptions &Chosen, const Machine &For,
             const RunOptions &Given)
      : Unit(Unit), Told(Told), For(For), Precompiled(Precompiled),
        Checks(Context), Included(Chosen.HeaderFilterRegex.value_or("")),
        Excluded(Chosen.ExcludeHeaderFilterRegex.value_or("")),
        Dump(Given.Dump) {
    if (Given.Outlines)
      Result.Outlines.emplace_back();
    for (const Offer &O : Told.Launches)
      llvm::append_range(Others.Launches[O.Symbol], decodeLaunches(O.Bytes));
    for (const Offer &O : Told.Functions)
      Others.Functions[O.Symbol] = decodeFunction(O.Bytes);
  }

  /// Has no file until the checks have run.
  Report Result;

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef File) override {
    Places.emplace(Compiler.getSourceManager());
    // The checks match only the unit itself, so nothing else need be visited.
    Compiler.getASTContext().setTraversalScope({});
    return skipHostBodies(Checks.createASTConsumer(Compiler, File));
  }

  Locator &places() override { return *Places; }
  Location locate(SourceLocation Where) { return Places->locate(Where); }

  std::optional<std::vector<Decl *>> precompiledRoots() override {
    if (Precompiled.empty())
      return std::nullopt;
    return Precompiled.loadRoots(getCompilerInstance());
  }

  const Gpu *target() override { return For.Target ? &*For.Target : nullptr; }
  SharedRecord launches() override { return For.Launches; }
  Outline *outline() override {
    return Result.Outlines.empty() ? nullptr : &Result.Outlines.front();
  }
  const CompiledFunctions &compiled() override { return For.Kernels; }

  const Summaries &summaries() override { return Others; }

  bool shouldTry(SourceLocation Template) override {
    return Told.TriesAll ||
           llvm::is_contained(Told.Templates, locate(Template));
  }

  /// As in clang-tidy, an empty filter matches nothing.
  bool passesHeaderFilter(const Location &At) {
    const SourceLocation Where = Places->find(At);
    const SourceManager &Sources = getCompilerInstance().getSourceManager();
    const StringRef Name = Sources.getFilename(Where);
    return Name.empty() || Sources.isInMainFile(Where) ||
           (Included.match(Name) && !Excluded.match(Name));
  }

  void examined(const KernelModel &Model, bool Tried, const Gpu &On) override {
    const FunctionDecl &Kernel = *Model.Kernel;
    if (!Dump || Model.IsFunction ||
        !llvm::is_contained({std::string(), Kernel.getNameAsString(),
                             Kernel.getQualifiedNameAsString()},
                            Dump->Kernel))
      return;
    Note &Dumped =
        Result.Models.emplace_back(Note{locate(Kernel.getLocation()), ""});
    llvm::raw_string_ostream Out(Dumped.Message);
    if (Dump->AsJson)
      return dumpInstructions(Model, Unit.File, *Places, Out);
    if (Tried)
      Out << "kernel template " << Kernel
          << " is never instantiated, and is tried with likely arguments\n";
    dumpKernel(Model, On, Out);
  }

  void finished(std::vector<Finding> Findings, const Coverage &Covered,
                const ParseLog &Log) override {
    Result.Findings = std::move(Findings);
    // What the header filter hides is marked, so that it can be counted.
    for (Finding &F : Result.Findings)
      F.Filtered = !passesHeaderFilter(F.At) &&
                   llvm::none_of(notesOf(F), [&](const Note &N) {
                     return passesHeaderFilter(N.At);
                   });
    FileResult &File = Result.Files.emplace_back();
    File.File = Unit.File;
    File.Kernels = Covered.Kernels;
    File.KernelsSkipped = Covered.KernelsSkipped;
    for (const Coverage::Gap &Gap : Covered.Gaps)
      File.Gaps.push_back({locate(Gap.Location), Gap.Message});
    for (const Coverage::Gap &Gap : Covered.NotSearched)
      File.NotSearched.push_back({locate(Gap.Location), Gap.Message});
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
    File.UsesHip = llvm::any_of(Log.Errors, [](const ParseError &E) {
      return StringRef(E.Message).contains("'__hip_") ||
             StringRef(E.Message).contains("'__builtin_amdgcn_");
    });
    if (const ParseError *Error = Covered.KernelError)
      File.FirstError = {locate(Error->Location), Error->Message};
    File.Accesses = Covered.Accesses;
    File.AccessesKnown = Covered.AccessesKnown;
    File.CallsWithoutBody = Covered.CallsWithoutBody.size();
    auto Locate = [&](ArrayRef<SourceLocation> List) {
      std::vector<Location> Located;
      for (const SourceLocation At : List)
        Located.push_back(locate(At));
      return Located;
    };
    Result.UnusedTemplates = Locate(Covered.UnusedTemplates);
    Result.UsedTemplates = Locate(Covered.UsedTemplates);
    Result.TriedTemplates = Locate(Covered.TriedTemplates);
    Result.KeptKernels = Locate(Covered.Keywords);
    Result.DroppedKernels = findDroppedKernels(
        getCompilerInstance(), Unit.directory(), Result.KeptKernels);
    std::set<Note> Analysed;
    for (const FunctionDecl *Function : Covered.Analysed)
      Analysed.insert(
          {{locate(Function->getLocation()).File, 1, 1}, plainName(*Function)});
    Result.Analysed.assign(Analysed.begin(), Analysed.end());
    for (const auto &[At, Use] : Covered.Recorded)
      Result.Recorded.emplace_back(Use).At = locate(At);
    Result.Linked = linksOf(Covered);
  }

  const Job &Unit;
  const Imports &Told;
  const Machine &For;
  Summaries Others;
  const Preamble &Precompiled;
  tidy::ClangTidyASTConsumerFactory Checks;
  const llvm::Regex Included, Excluded;
  const std::optional<DumpRequest> &Dump;
  std::optional<Locator> Places;
};

} // namespace

Report lintUnit(const Job &Unit, const Imports &Told,
                const tidy::ClangTidyOptions &Chosen, const Machine &For,
                const RunOptions &Given, const Preamble &Precompiled,
                IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files) {
  Tidy Run(Chosen);
  LintAction Action(Unit, Told, Precompiled, Run.Context, Chosen, For, Given);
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
  return std::move(Action.Result);
}

} // namespace warplint
