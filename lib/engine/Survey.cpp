#include "engine/Survey.h"
#include "ast/Instantiations.h"
#include "ast/SourceQueries.h"
#include "engine/BugHunt.h"
#include "engine/KernelCheck.h"
#include "engine/MissingHeaders.h"
#include "engine/Outlining.h"
#include "engine/Pricing.h"
#include "engine/Recorded.h"
#include "interpret/Launchers.h"
#include "interpret/LostInstantiations.h"
#include "interpret/TranslationUnit.h"
#include "interpret/Trials.h"
#include "model/Source.h"
#include "nvcc/NvccErrors.h"
#include "nvcc/Unrolling.h"
#include "warp/WarpCost.h"
#include "clang/AST/ASTLambda.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace warplint {

namespace {

/// Names a kernel alike in the units that launch it and those that define it.
std::string launchSymbol(const FunctionDecl &Kernel) {
  const FunctionDecl *Definition = Kernel.getDefinition();
  // A unit that instantiates a template by launching it has both.
  if (Definition &&
      Definition->getTemplateSpecializationKind() == TSK_ImplicitInstantiation)
    return "";
  const SourceManager &Sources = Kernel.getASTContext().getSourceManager();
  if (!Definition || Sources.isInMainFile(Definition->getLocation()) ||
      (Kernel.isExternallyVisible() && !Definition->isInlined()))
    return symbolOf(Kernel);
  const PresumedLoc At = Sources.getPresumedLoc(Definition->getLocation());
  return (HeaderSymbolMark + llvm::sys::path::filename(At.getFilename()) + ":" +
          Twine(At.getLine()) + " " + nameWithArguments(Kernel))
      .str();
}

class Surveyor {
public:
  Surveyor(const Survey &Given, ASTContext &Context, bool SystemHeaders)
      : Given(Given), Log(Given.Log), Sources(Context.getSourceManager()),
        Source(Context, Log, SystemHeaders,
               Given.Watcher && !SystemHeaders
                   ? Given.Watcher->precompiledRoots()
                   : std::nullopt) {}

  Coverage run() {
    listGaps();
    Covered.Analysed.insert_range(Source.hostFunctions());
    for (KernelCheck *Check : Given.Checks)
      Check->visitHost(Source, Log);
    if (Outline *Wanted = outline())
      outlineHost(Source.hostFunctions(), Given.Watcher->places(), *Wanted);
    offerLaunches();
    for (const TranslationUnit::Kernel &K : Source.kernels())
      surveyKernel(K);
    for (const FunctionDecl *Template : Source.unusedTemplates())
      surveyTemplate(*Template);
    for (const FunctionDecl *Function : Source.externalFunctions())
      surveyFunction(*Function);
    Bugs.run(Source);
    findLostLambda();
    blameMissingHeaders();
    llvm::append_range(Covered.Keywords, Source.keywords());
    return std::move(Covered);
  }

private:
  using Model = std::unique_ptr<KernelModel>;

  const Summaries &others() const {
    static const Summaries None;
    return Given.Watcher ? Given.Watcher->summaries() : None;
  }

  Outline *outline() const {
    return Given.Watcher ? Given.Watcher->outline() : nullptr;
  }

  void listGaps() {
    for (const ParseError &File : Log.UnreadFiles)
      Covered.Gaps.push_back(
          {File.Location, "a file was not analysed: " + File.Message});
    for (const ParseError &Refusal : Log.Refusals)
      Covered.Gaps.push_back(
          {Refusal.Location,
           "the code refuses these flags, so what it builds was not analysed; "
           "lint it with those of its build: #error " +
               Refusal.Message});

    for (const TranslationUnit::LostKernel &Lost : Source.lostKernels())
      skip(Lost.Location, Lost.Name, Lost.Reason);
    for (const LostInstantiation &Lost :
         findLostInstantiations(Source.userFunctions(), Log))
      if (const SourceLocation At = Sources.getFileLoc(Lost.Location);
          llvm::none_of(Source.lostKernels(),
                        [&](const TranslationUnit::LostKernel &K) {
                          return K.Name == Lost.Name;
                        }) &&
          Skipped.insert(At).second)
        Covered.Gaps.push_back(
            {At, "an instantiation of '" + Lost.Name +
                     "' was not analysed: " + Lost.Cause->Message});
    Covered.Unreadable = !Log.Errors.empty() && !Source.hasUserCode();
    if (Covered.Unreadable && Covered.Gaps.empty() &&
        Log.MissingHeaders.empty())
      Covered.Gaps.push_back(
          {Log.Errors.front().Location,
           "nothing in this file compiles: " + Log.Errors.front().Message});
  }

  /// What else failed probably did for want of them. An editor, which has no
  /// summary, still marks each kernel.
  void blameMissingHeaders() {
    if (Log.MissingHeaders.empty() ||
        (Covered.Gaps.empty() &&
         needsNoMissingHeader(Source, Log, Covered, Sources)))
      return;
    if (Given.Watcher)
      Covered.Gaps.clear();
    const std::vector<Coverage::Gap> Own = gapsForMissingHeaders(Log);
    Covered.Gaps.insert(Covered.Gaps.begin(), Own.begin(), Own.end());
  }

  void skip(SourceLocation At, StringRef Name, StringRef Reason) {
    ++Covered.KernelsSkipped;
    // The instantiations of a template are skipped for one reason, as a rule.
    if (Skipped.insert(At).second)
      Covered.Gaps.push_back(
          {At, ("kernel '" + Name + "' was not analysed: " + Reason).str()});
  }

  void offerLaunches() {
    for (const auto &[Kernel, Launches] : Source.launches()) {
      for (const Launch &L : Launches)
        if (L.Timed && Covered.TimedLaunch.isInvalid())
          Covered.TimedLaunch = L.Location;
      const FunctionDecl *Definition = Kernel->getDefinition();
      if (const std::string Symbol = launchSymbol(*Kernel);
          !Symbol.empty() &&
          (!Definition || StringRef(Symbol).starts_with(HeaderSymbolMark)))
        Covered.Offered.Launches[Symbol] = Launches;
    }
  }

  llvm::Expected<Model> build(const FunctionDecl &Function) {
    if (Given.Editing)
      llvm::append_range(Source.launchesOf(Function),
                         Given.Editing->launchesOf(Function));
    llvm::Expected<Model> Built = Source.buildModel(Function, others());
    if (Built)
      analyseLoops(**Built);
    return Built;
  }

  RecordMatch addRecord(KernelModel &Built, bool Tried) {
    if (Outline *Wanted = outline())
      outlineKernel(Built, Given.Watcher->places(), *Wanted);
    RecordMatch Match = applyRecord(Built, Given.Launches, Given.On, Tried);
    for (const Usage &Entry : Match.Entries)
      Covered.Recorded.push_back(
          {writtenForm(*Built.Kernel).getLocation(),
           {Entry,
            Match.Is,
            {},
            Match.Is == Presence::Ran ? boundOfHeaviest(Built, Given.On)
                                      : ""}});
    return Match;
  }

  void addMachineCode(KernelModel &Built) {
    if (!Given.Watcher || Given.Watcher->compiled().empty())
      return;
    const CompiledFunctions &All = Given.Watcher->compiled();
    llvm::SetVector<const FunctionDecl *> Callees;
    if (!All.Callees.empty())
      for (const InlinedCall &F : llvm::drop_begin(Built.Calls))
        if (!F.InLibrary &&
            !isa<CXXConstructorDecl, CXXDestructorDecl>(F.Function))
          Callees.insert(F.Function);
    auto NameOf = [](const FunctionDecl *F) {
      return comparableName(mangledName(*F));
    };
    Built.Machine =
        All.kernel(NameOf(Built.Kernel), llvm::map_to_vector(Callees, NameOf));
    Covered.KernelsUnmatched += !Built.Machine;
    // Such a function spills only at the limit.
    if (Built.Machine && Built.Machine->CalleeSpills)
      Built.Machine->Registers =
          std::min(Built.MaxRegisters, MaxThreadRegisters);
  }

  void surveyKernel(const TranslationUnit::Kernel &K) {
    std::vector<Launch> &Launches = Source.launchesOf(*K.Function);
    if (const std::string Symbol = launchSymbol(*K.Function);
        !Symbol.empty() && (Launches.empty() ||
                            !StringRef(Symbol).starts_with(HeaderSymbolMark))) {
      Covered.WantedLaunches.insert(Symbol);
      llvm::append_range(Launches, others().Launches.lookup(Symbol));
    }
    llvm::Expected<Model> Built = build(*K.Function);
    if (!Built) {
      const std::string Reason = llvm::toString(Built.takeError());
      if (!K.Borrowed)
        skip(K.Function->getLocation(), K.Function->getNameAsString(), Reason);
      else if (const Functors Own(*K.Function); !Own.empty())
        skip(Own.front().getLocation(),
             Own.front().isLambda() ? "(lambda)" : Own.front().getName(),
             Reason);
      return;
    }
    if (const FunctionDecl *Pattern =
            K.Function->getTemplateInstantiationPattern())
      Covered.UsedTemplates.push_back(Pattern->getLocation());
    Covered.Kernels += !K.Borrowed;
    addMachineCode(**Built);
    const RecordMatch Match = addRecord(**Built, /*Tried=*/false);
    // A library may run one lambda in several kernels.
    for (const InlinedCall &F : (*Built)->Calls)
      Covered.Kernels +=
          Reached.insert(F.Function).second && K.Borrowed && F.Body == &F;
    Covered.NvccErrors += countNvccErrors(**Built);
    count(**Built, K.Borrowed);
    show(**Built, Match);
    if (!K.Borrowed)
      Bugs.add(**Built, /*Tried=*/false);
  }

  void surveyTemplate(const FunctionDecl &Pattern) {
    const SourceLocation At = Pattern.getLocation();
    Covered.UnusedTemplates.push_back(At);
    if (!Log.Semantics || !(Sources.isInMainFile(At) ||
                            (Given.Watcher && Given.Watcher->shouldTry(At))))
      return;
    auto Build = [&](const FunctionDecl *Instance) {
      Model Built =
          Instance
              ? llvm::expectedToOptional(build(*Instance)).value_or(nullptr)
              : nullptr;
      return Built && !Built->HasBrokenCode ? std::move(Built) : nullptr;
    };
    const Trial Tried = tryTemplate(Pattern, *Log.Semantics);
    const Model First = Build(Tried.Instance), Witness = Build(Tried.Witness);
    if (!First || (Tried.Witness && !Witness))
      return;
    Covered.TriedTemplates.push_back(At);
    ++Covered.Kernels;
    for (const InlinedCall &F : First->Calls)
      Reached.insert(F.Function);
    const RecordMatch Match = addRecord(*First, /*Tried=*/true);
    if (Witness)
      applyRecord(*Witness, Given.Launches, Given.On, /*Guessed=*/true);
    count(*First, false);
    Bugs.add(*First, /*Tried=*/true);

    const std::optional<Tiers> Witnessed =
        Witness ? std::optional(tiersIn(*Witness)) : std::nullopt;
    visit(*First);
    for (KernelCheck *Check : Given.Checks) {
      if (Witnessed)
        crossCheck(*Check, *Witnessed);
      // What the guessed arguments switch off may be what real ones run.
      if (llvm::any_of(First->Skipped,
                       [](const Point &P) { return !P.In->InLibrary; }))
        llvm::erase_if(Check->pending(), [](const Warning &W) {
          return W.Basis.Does == Harm::Wrong;
        });
      for (Warning &W : Check->pending()) {
        W.Tried = At;
        W.Repair.reset();
        W.AlsoSuit.clear();
        W.guess("nothing instantiates this template; it was tried as '" +
                nameWithArguments(*Tried.Instance) + "'");
      }
    }
    commit(*First, Match, /*Tried=*/true);
  }

  /// By rule, subject and place.
  using Tiers =
      std::map<std::tuple<StringRef, std::string, SourceLocation>, Tier>;

  /// Reports nothing.
  Tiers tiersIn(const KernelModel &Built) {
    Tiers Found;
    visit(Built);
    for (KernelCheck *Check : Given.Checks)
      for (Warning &W : std::exchange(Check->pending(), {})) {
        W.Basis.ExplainedBy.clear();
        Tier &Best = Found
                         .try_emplace({Check->name(), W.Subject, W.Location},
                                      Tier::Masked)
                         .first->second;
        Best = std::min(Best, Check->tierOf(W));
      }
    return Found;
  }

  /// Keeps what a template shows under other likely arguments too.
  static void crossCheck(KernelCheck &Check, const Tiers &Witnessed) {
    auto There = [&](const Warning &W) {
      const auto It = Witnessed.find({Check.name(), W.Subject, W.Location});
      return It == Witnessed.end() ? Tier::Masked : It->second;
    };
    llvm::erase_if(Check.pending(),
                   [&](const Warning &W) { return There(W) == Tier::Masked; });
    for (Warning &W : Check.pending())
      if (Check.tierOf(W) < There(W))
        W.Basis.Doubt = "its cost depends on the template's arguments";
  }

  void surveyFunction(const FunctionDecl &Function) {
    const bool Lints =
        !Reached.contains(&Function) && Source.isCompiledAlone(Function);
    if (!Lints && !Given.Watcher)
      return;
    // What it is told of its callees would change what it offers.
    const Model Built =
        llvm::expectedToOptional(Source.buildModel(Function)).value_or(nullptr);
    if (!Built)
      return;
    analyseLoops(*Built);
    if (std::optional<FunctionSummary> Summary = summarize(*Built))
      Covered.Offered.Functions[symbolOf(Function)] = std::move(*Summary);
    if (Lints)
      show(*Built, {});
  }

  void visit(const KernelModel &Built) {
    for (const InlinedCall &F : Built.Calls)
      if (!F.InLibrary)
        Covered.Analysed.insert(F.Function);
    for (KernelCheck *Check : Given.Checks)
      Check->visit(Built);
    price(Built, Given.Checks, Given.On);
  }

  void commit(const KernelModel &Built, const RecordMatch &Match, bool Tried) {
    for (KernelCheck *Check : Given.Checks) {
      for (Warning &W : Check->pending())
        W.InRecord = Match;
      Check->commit();
    }
    if (Given.Watcher)
      Given.Watcher->examined(Built, Tried, Given.On);
  }

  void show(const KernelModel &Built, const RecordMatch &Match) {
    visit(Built);
    commit(Built, Match, /*Tried=*/false);
  }

  void count(const KernelModel &Built, bool Borrowed) {
    Warp &First = samplesOf(Built).front().first();
    for (const Access &A : Built.Accesses)
      if (!A.isIn(Space::Local) && !A.isIn(Space::Constant) &&
          Built.isLive(A) && (!Borrowed || A.At.In->Body)) {
        ++Covered.Accesses;
        Covered.AccessesKnown += A.Target && First.evaluate(A.Address).Known;
      }
    for (const ExternalCall &Call : Built.ExternalCalls) {
      if (!Call.Followed && (!Borrowed || Call.At.In->Body))
        Covered.CallsWithoutBody.insert(innermostLocation(Call.At));
      if (Call.Callee)
        Covered.WantedFunctions.insert(symbolOf(*Call.Callee));
    }
    if (Built.HasBrokenCode && !Covered.KernelError && !Log.Errors.empty())
      Covered.KernelError = errorBehind(Built);
  }

  const ParseError *errorBehind(const KernelModel &Built) const {
    for (const Unknown &U : Built.Unknowns)
      for (const FunctionDecl *Function : {U.Callee, U.At.In->Function})
        if (const ParseError *Error =
                Function ? Log.errorIn(*Function) : nullptr)
          return Error;
    return &Log.Errors.front();
  }

  /// An error in host code may keep a launcher from being instantiated.
  void findLostLambda() {
    for (const FunctionDecl *Function : Source.hostFunctions()) {
      const auto *Device = Function->getAttr<CUDADeviceAttr>();
      if (!Covered.KernelError && !Log.Errors.empty() &&
          isLambdaCallOperator(Function) && Device && !Device->isImplicit() &&
          !Reached.contains(Function)) {
        const auto *Outer = dyn_cast_or_null<FunctionDecl>(
            Function->getParentFunctionOrMethod());
        const ParseError *Near = Outer ? Log.errorIn(*Outer) : nullptr;
        Covered.KernelError = Near ? Near : &Log.Errors.front();
      }
    }
  }

  const Survey &Given;
  const ParseLog &Log;
  const SourceManager &Sources;
  TranslationUnit Source;
  Coverage Covered;
  BugHunt Bugs{Given.Checks, Log, Covered};
  llvm::DenseSet<SourceLocation> Skipped;
  /// The functions that some kernel runs.
  llvm::DenseSet<const FunctionDecl *> Reached;
};

} // namespace

Coverage Survey::run(ASTContext &Context, bool SystemHeaders) const {
  return Surveyor(*this, Context, SystemHeaders).run();
}

} // namespace warplint
