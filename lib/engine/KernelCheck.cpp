#include "engine/KernelCheck.h"
#include "ast/Instantiations.h"
#include "checks/Rules.h"
#include "engine/Joined.h"
#include "target/Gain.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/YAMLParser.h"

using namespace clang;

namespace warplint {

KernelCheck::KernelCheck(StringRef Name, tidy::ClangTidyContext *Context)
    : ClangTidyCheck(Name, Context), Tidy(*Context), CheckName(Name),
      ShowPedantic(flag("Pedantic")), MinGain(readMinGain()) {}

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

std::optional<double> KernelCheck::readMinGain() const {
  const std::optional<StringRef> Text = Options.get("MinGain");
  const std::optional<double> Gain = Text ? parseGain(*Text) : std::nullopt;
  if (Text && !Gain)
    configurationDiag("invalid configuration value '%0' for option "
                      "'%1.MinGain'; expected a number of 1 or more")
        << *Text << CheckName;
  return Gain;
}

int64_t KernelCheck::option(StringRef Name, unsigned Default) {
  const unsigned Number = Options.get(Name, Default);
  // What --dump-config prints has every option, and must change nothing.
  ThresholdsDecide |= Options.get(Name) && (!MinGain || Number != Default);
  return Numbers[Name.str()] = Number;
}

std::optional<bool> KernelCheck::gainsTooLittle(const Warning &W) const {
  if (W.Pays.Gain == 0 || W.Stands || !W.Doubt.empty())
    return std::nullopt;
  return ThresholdsDecide ? W.Minor || W.Pays.Gain < MinGain.value_or(0)
                          : W.Pays.Gain < MinGain.value_or(DefaultMinGain);
}

void KernelCheck::setTier(Warning &W) const {
  W.Pedantic = gainsTooLittle(W).value_or(W.Pedantic);
}

bool KernelCheck::paysByItself(const Warning &W) {
  constexpr double LeastGain = 1.1;
  return W.Pays.Gain > 0 && !W.Pays.Alone &&
         (!W.Pedantic || W.Pays.Gain >= LeastGain);
}

void KernelCheck::storeOptions(tidy::ClangTidyOptions::OptionMap &Stored) {
  Options.store(Stored, "Pedantic", ShowPedantic ? "true" : "false");
  Options.store(
      Stored, "MinGain",
      llvm::formatv("{0:F2}", MinGain.value_or(DefaultMinGain)).str());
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

RuleWarnings KernelCheck::visit(const KernelModel &Model) {
  Kernel = Model.Kernel;
  Fixes = 0;
  Instances[Kernel->getLocation()].insert(Kernel);
  for (const Frame &F : Model.Frames)
    if (F.Body == &F)
      Instances[F.Function->getLocation()].insert(F.Function);
  if (!Model.IsFunction || needsNoCaller())
    checkKernel(Model);
  return {CheckName, &Pending};
}

void KernelCheck::commit() {
  for (Warning &W : std::exchange(Pending, {}))
    merge(std::move(W));
}

static bool sameEdits(const Repair &A, const Repair &B) {
  return llvm::equal(A.Edits, B.Edits, [](const auto &X, const auto &Y) {
    return X.RemoveRange.getAsRange() == Y.RemoveRange.getAsRange() &&
           X.CodeToInsert == Y.CodeToInsert;
  });
}

/// One text serves every instantiation, so a fix must suit them all.
static void reconcile(Warning &Known, const Warning &More) {
  if (!Known.Repair || Known.Repair == More.Repair)
    return;
  Proof Both = More.Repair ? More.Repair->Holds : Proof();
  Both.require(More.Repair && sameEdits(*Known.Repair, *More.Repair),
               More.Location,
               "its instantiations or callers need different edits");
  if (Both.refusal() || Both.assumptions() != Known.Repair->Holds.assumptions())
    Known.Repair = weakened(*Known.Repair, Both);
}

void KernelCheck::report(Warning W) {
  if (!W.Kernel)
    W.Kernel = Kernel;
  if (!W.Function)
    W.Function = Kernel;
  if (!W.Instance)
    W.Instance = W.Kernel;
  W.Instances = {W.Instance};
  W.Kernels = {W.Kernel->getNameAsString()};
  WARPLINT_ASSERT(
      !W.Repair || W.Repair->Edits.empty() ||
          ruleNamed(CheckName).Fix >=
              (W.Repair->isSafe() ? FixKind::Safe : FixKind::Unsafe),
      "Rules.def does not give this rule such a fix");
  Pending.push_back(std::move(W));
}

void KernelCheck::merge(Warning W) {
  W.Ways.clear();
  W.Config.reset();
  Warning &Known = Warnings[W.cause()];
  if (!Known.Kernel || (!Known.ExplainedBy.empty() && W.ExplainedBy.empty())) {
    Known = std::move(W);
    return;
  }
  if (Known.ExplainedBy != W.ExplainedBy)
    return;
  if (Known.Minor == W.Minor) {
    reconcile(Known, W);
    for (const auto &[Name, Figure] : W.Figures)
      Known.Figures[Name] = std::max(Known.Figures[Name], Figure);
    Known.Accesses.merge(W.Accesses);
    Known.Kernels.merge(W.Kernels);
    Known.Instances.merge(W.Instances);
  } else if (Known.Minor) {
    std::swap(Known, W);
  }
  Known.keepBetterPayoff(W);
  if (W.Runs.PerWarp > Known.Runs.PerWarp)
    Known.Runs = W.Runs;
  llvm::append_range(Known.Sites, W.Sites);
}

void KernelCheck::noteInstances(Warning &W) const {
  const SourceLocation At = W.Instance->getLocation();
  const auto All = Instances.find(At);
  const size_t Have =
      llvm::count_if(W.Instances, [&](const FunctionDecl *Other) {
        return Other->getLocation() == At;
      });
  if (W.Tried.isValid() || All == Instances.end() || Have >= All->second.size())
    return;
  // A lambda has the template arguments of its function.
  const auto *Outer =
      dyn_cast_or_null<FunctionDecl>(W.Instance->getParentFunctionOrMethod());
  W.note(
      W.Location,
      llvm::formatv(
          "this is in '{0}'; {1} of the {2} instantiations in this unit {3} it",
          nameWithArguments(Outer ? *Outer : *W.Instance), Have,
          All->second.size(), Have == 1 ? "has" : "have"));
}

// clang-tidy itself looks for a comment only where a whole finding stands.
bool KernelCheck::isSuppressed(const Warning &W) {
  const DiagnosticStorage NoArguments{};
  SmallVector<tooling::Diagnostic, 0> Malformed;
  return llvm::any_of(
      std::array{W.Location, W.Sites.empty() ? W.Location : W.Sites.front()},
      [&](SourceLocation At) {
        const Diagnostic Probe(&written().Context.getDiagnostics(), At, 0,
                               NoArguments, W.Message);
        return NoLint.shouldSuppress(DiagnosticsEngine::Warning, Probe,
                                     CheckName, Malformed, /*AllowIO=*/true,
                                     /*EnableNoLintBlocks=*/true);
      });
}

static std::string verdictOn(const Warning &W) {
  if (W.Pedantic && !W.Doubt.empty())
    return " (pedantic: " + W.Doubt + ")";
  if (W.Pays.Gain == 0)
    return W.Pedantic ? " (pedantic: below the rule's thresholds)" : "";
  return llvm::formatv(" ({0}{1} with the fix{2})",
                       W.Pedantic ? "pedantic: " : "", gainPhrase(W.Pays.Gain),
                       W.Pays.Alone ? ", once others are made" : "");
}

void KernelCheck::emit(Warning &W, Observer *Watcher) {
  llvm::append_range(W.Notes, W.Pays.Notes);
  if (W.Instance->isTemplateInstantiation() &&
      ruleNamed(CheckName).Cost != CostKind::Benchmark)
    noteInstances(W);
  W.Message += verdictOn(W);
  // Editors' parsers take a bracket for the start of the check's name.
  llvm::replace(W.Message, '[', '(');
  llvm::replace(W.Message, ']', ')');
  // clang-tidy applies a note's fix only when it is asked to.
  const bool Safe = W.Repair && W.Repair->isSafe();
  diag(W.Location, "%0") << W.Message
                         << (Safe ? ArrayRef(W.Repair->Edits)
                                  : ArrayRef<FixItHint>());
  for (const Warning::Note &N : W.Notes)
    diag(N.Location, "%0", DiagnosticIDs::Note) << N.Message;
  if (W.Repair && !Safe && !W.Repair->Edits.empty())
    diag(W.Location, "%0, assuming that %1", DiagnosticIDs::Note)
        << W.Repair->Description
        << llvm::join(W.Repair->Holds.assumptions(), ", and that ")
        << W.Repair->Edits;
  if (Watcher)
    Watcher->warned(CheckName, W, ShowPedantic);
}

void KernelCheck::finish(ASTContext &AST, const Coverage &Covered,
                         Observer *Watcher) {
  checkCoverage(Covered);
  const bool SystemHeaders = Tidy.getOptions().SystemHeaders.value_or(false);
  std::vector<Warning> Kept;
  for (Warning &W : llvm::make_second_range(Warnings)) {
    if ((!Watcher && !W.ExplainedBy.empty()) || isSuppressed(W) ||
        (!SystemHeaders && AST.getSourceManager().isInSystemHeader(W.Location)))
      continue;
    reconsider(W);
    if (W.Repair && !W.Repair->Edits.empty() &&
        (!W.Pedantic || emitsPedantic()))
      if (const Proof More = proveForUnit(W, Covered);
          More.refusal() || !More.assumptions().empty())
        W.Repair = weakened(*W.Repair, More);
    if (!W.Accesses.empty())
      W.Figures["accesses"] = W.Accesses.size();
    W.GainDecides = gainsTooLittle(W) == W.Pedantic;
    W.ThresholdsDecide = ThresholdsDecide;
    Kept.push_back(std::move(W));
  }
  for (Warning &W : joinByEdit(std::move(Kept)))
    if (!W.Pedantic || emitsPedantic())
      emit(W, Watcher);
}

} // namespace warplint
