#include "engine/KernelCheck.h"
#include "checks/Rules.h"
#include "finding/Message.h"
#include "interpret/TranslationUnit.h"
#include "target/Gain.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/YAMLParser.h"

using namespace clang;

namespace warplint {

KernelCheck::KernelCheck(StringRef Name, tidy::ClangTidyContext *Context)
    : ClangTidyCheck(Name, Context), Tidy(*Context), CheckName(Name),
      Wanted{readMinGain(), flag("Pedantic"), {}} {}

// GCC and Clang mangle the names of clang-tidy's own accessors for a bool
// differently, so those link only if one compiler built both LLVM and warplint.
bool KernelCheck::flag(StringRef Name) const {
  const StringRef Text = Options.get(Name, "false");
  if (const std::optional<bool> Parsed = llvm::yaml::parseBool(Text))
    return *Parsed;
  int64_t Number = 0;
  if (Text.getAsInteger(10, Number))
    configurationDiag(
        "invalid configuration value '%0' for option '%1.%2'; expected a bool")
        << Text << CheckName << Name;
  return Number;
}

double KernelCheck::readMinGain() const {
  const std::optional<StringRef> Text = Options.get("MinGain");
  const std::optional<double> Gain = Text ? parseGain(*Text) : std::nullopt;
  if (Text && !Gain)
    configurationDiag("invalid configuration value '%0' for option "
                      "'%1.MinGain'; expected a number of 1 or more")
        << *Text << CheckName;
  return Gain.value_or(DefaultMinGain);
}

int64_t KernelCheck::option(StringRef Name, unsigned Default) {
  return Numbers[Name.str()] = Options.get(Name, Default);
}

void KernelCheck::storeOptions(tidy::ClangTidyOptions::OptionMap &Stored) {
  Options.store(Stored, "Pedantic", Wanted.ShowsPedantic ? "true" : "false");
  Options.store(Stored, "MinGain",
                llvm::formatv("{0:F2}", Wanted.MinGain).str());
  for (const auto &[Name, Number] : Numbers)
    Options.store(Stored, Name, Number);
}

void KernelCheck::registerPPCallbacks(const SourceManager &, Preprocessor *PP,
                                      Preprocessor *) {
  Shared = Session::join(*PP, *this);
}

void KernelCheck::registerMatchers(ast_matchers::MatchFinder *Finder) {
  Finder->addMatcher(ast_matchers::translationUnitDecl(), this);
}

void KernelCheck::check(const ast_matchers::MatchFinder::MatchResult &Match) {
  Shared->run(*Match.Context, Tidy.getOptions().SystemHeaders.value_or(false));
}

void KernelCheck::visitHost(const TranslationUnit &Source,
                            const ParseLog &Log) {
  checkHost(Source.hostFunctions(), Log);
  checkLaunches(Source, Log);
  commit();
}

void KernelCheck::visitWitnesses(const KernelModel &Model,
                                 const Witnesses &Seen) {
  Kernel = Model.Kernel;
  Fixes = 0;
  checkWitnesses(Model, Seen);
  commit();
}

void KernelCheck::visit(const KernelModel &Model) {
  Kernel = Model.Kernel;
  Fixes = 0;
  Found.count(Model);
  if (!Model.IsFunction || needsNoCaller())
    checkKernel(Model);
  if (!Model.Launches.empty() && Model.Launches.front().Unreachable)
    for (Warning &W : Pending)
      W.Basis.Doubt = "no call reaches this instantiation";
  if (!Model.Launches.empty() &&
      llvm::all_of(Model.Launches, std::mem_fn(&Launch::DispatchesDouble)))
    for (Warning &W : Pending)
      W.Basis.DoubleOnly = W.Basis.Does < Harm::Wrong;
}

void KernelCheck::report(Warning W) {
  const Rule &Own = ruleNamed(CheckName);
  if (!W.Kernel)
    W.Kernel = Kernel;
  if (!W.Function)
    W.Function = Kernel;
  if (!W.Instance)
    W.Instance = W.Kernel;
  if (Own.Cost == CostKind::Benchmark)
    W.Basis.Does = Harm::Wrong;
  if (Own.Cost == CostKind::Bug)
    W.Basis.Does = Harm::Bug;
  WARPLINT_ASSERT(W.Basis.Does < Harm::Wrong || W.Alternatives.empty(),
                  "what is wrong is not priced");
  WARPLINT_ASSERT(
      !W.Repair || W.Repair->Edits.empty() ||
          Own.Fix >= (W.Repair->isSafe() ? FixKind::Safe : FixKind::Unsafe),
      "Rules.def does not give this rule such a fix");
  Pending.push_back(std::move(W));
}

bool KernelCheck::isSuppressed(SourceLocation At, SourceLocation Site) {
  const DiagnosticStorage NoArguments{};
  SmallVector<tooling::Diagnostic, 0> Malformed;
  auto HasComment = [&](SourceLocation Where) {
    const Diagnostic Probe(&written().Context.getDiagnostics(), Where, 0,
                           NoArguments, "");
    return NoLint.shouldSuppress(DiagnosticsEngine::Warning, Probe, CheckName,
                                 Malformed, /*AllowIO=*/true,
                                 /*EnableNoLintBlocks=*/true);
  };
  return HasComment(At) || (Site != At && HasComment(Site));
}

bool KernelCheck::isSuppressed(const Finding &F) {
  return isSuppressed(places().find(F.At),
                      places().find(F.Sites.empty() ? F.At : F.Sites.front()));
}

bool KernelCheck::isOutOfReach(const Finding &F) {
  return !Tidy.getOptions().SystemHeaders.value_or(false) &&
         written().Context.getSourceManager().isInSystemHeader(
             places().find(F.At));
}

std::vector<Finding> KernelCheck::finish(const Coverage &Covered) {
  checkCoverage(Covered);
  commit();
  return Found.finish(Covered);
}

void KernelCheck::emit(const Finding &F) {
  const SourceLocation At = places().find(F.At);
  const std::vector<FixItHint> Edits = places().hintsFor(F.Repair);
  // clang-tidy applies a note's fix only when it is asked to.
  diag(At, "%0") << messageOf(F)
                 << (F.Repair.isSafe() ? ArrayRef(Edits)
                                       : ArrayRef<FixItHint>());
  for (const Note &N : notesOf(F))
    diag(places().find(N.At), "%0", DiagnosticIDs::Note) << N.Message;
  if (!F.Repair.isSafe())
    diag(At, "%0", DiagnosticIDs::Note) << F.Repair.summary() << Edits;
}

} // namespace warplint
