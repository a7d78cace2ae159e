#include "checks/common/Session.h"
#include "checks/common/KernelCheck.h"
#include "checks/common/NvccErrors.h"
#include "cost/Unrolling.h"
#include "interpret/Unit.h"
#include "llvm/Support/thread.h"

using namespace clang;

namespace warplint {

/// Enough for the model's nesting limit, which a host's own stack may not be.
constexpr unsigned StackBytes = 256U << 20;

// clangd parses several units at once, each on a thread of its own.
static thread_local std::weak_ptr<Session> Current;
static thread_local Observer *CurrentObserver = nullptr;

static EditorContext *Editing = nullptr;

void Session::useEditor(EditorContext &With) { Editing = &With; }

void Session::observe(Observer *By) { CurrentObserver = By; }

std::shared_ptr<Session> Session::join(Preprocessor &PP, KernelCheck &Check) {
  std::shared_ptr<Session> Joined = Current.lock();
  if (!Joined || Joined->Parser != &PP) {
    Current = Joined = std::make_shared<Session>();
    Joined->Parser = &PP;
    Joined->Log = ParseLog::attach(PP);
    Joined->Watcher = CurrentObserver;
  }
  Joined->Checks.push_back(&Check);
  return Joined;
}

Coverage Session::analyse(ASTContext &Context, bool SystemHeaders) {
  if (Editing)
    Editing->addErrors(Context, *Log);
  Coverage Covered;
  for (const ParseError &Header : Log->MissingHeaders)
    Covered.Gaps.push_back(
        {Header.Location, "header '" + Header.Message +
                              "' was not found, so code that needs it was not "
                              "analysed; add its folder with -I"});
  for (const ParseError &File : Log->UnreadFiles)
    Covered.Gaps.push_back(
        {File.Location, "a file was not analysed: " + File.Message});
  for (const ParseError &Refusal : Log->Refusals)
    Covered.Gaps.push_back(
        {Refusal.Location,
         "the code refuses these flags, so what it builds was not analysed; "
         "lint it with those of its build: #error " +
             Refusal.Message});

  // The instantiations of a template are skipped for one reason, as a rule.
  llvm::DenseSet<SourceLocation> Named;
  auto Skip = [&](SourceLocation At, StringRef Name, StringRef Reason) {
    ++Covered.KernelsSkipped;
    if (Named.insert(At).second)
      Covered.Gaps.push_back(
          {At, ("kernel '" + Name + "' was not analysed: " + Reason).str()});
  };

  Unit Source(Context, *Log, SystemHeaders,
              Watcher && !SystemHeaders ? Watcher->precompiledRoots()
                                        : std::nullopt);
  for (const Unit::LostKernel &Lost : Source.lostKernels())
    Skip(Lost.Location, Lost.Name, Lost.Reason);
  Covered.Unreadable = !Log->Errors.empty() && !Source.hasUserCode();
  if (Covered.Unreadable && Covered.Gaps.empty())
    Covered.Gaps.push_back(
        {Log->Errors.front().Location,
         "nothing in this file compiles: " + Log->Errors.front().Message});
  for (const FunctionDecl *Template : Source.unusedTemplates())
    Covered.UnusedTemplates.push_back(Template->getLocation());

  for (KernelCheck *Check : Checks) {
    Check->checkHost(Source.hostFunctions(), *Log);
    Check->commit();
  }
  for (const Unit::Kernel &K : Source.kernels()) {
    if (Editing)
      llvm::append_range(Source.launchesOf(*K.Function),
                         Editing->launchesOf(*K.Function));
    llvm::Expected<std::unique_ptr<KernelModel>> Model = Source.buildModel(K);
    if (!Model) {
      const std::string Reason = llvm::toString(Model.takeError());
      if (!K.Borrowed)
        Skip(K.Function->getLocation(), K.Function->getNameAsString(), Reason);
      continue;
    }
    Covered.Kernels += !K.Borrowed;
    if (const FunctionDecl *Pattern =
            K.Function->getTemplateInstantiationPattern())
      Covered.UsedTemplates.push_back(Pattern->getLocation());
    Covered.NvccErrors += countNvccErrors(**Model);
    analyseLoops(**Model);
    SmallVector<RuleWarnings, 16> Found;
    for (KernelCheck *Check : Checks)
      Found.push_back(Check->visit(**Model));
    dropExplained(Found);
    for (KernelCheck *Check : Checks)
      Check->commit();
  }
  return Covered;
}

void Session::run(ASTContext &Context, bool SystemHeaders) {
  if (!Parser)
    return;
  Written.emplace(Context, *std::exchange(Parser, nullptr));
  Coverage Covered;
  llvm::thread(std::optional(StackBytes), [&] {
    Covered = analyse(Context, SystemHeaders);
  }).join();
  for (KernelCheck *Check : Checks)
    Check->finish(Context, Covered, Watcher);
  if (Watcher)
    Watcher->finished(Covered, *Log);
}

} // namespace warplint
