#include "engine/Session.h"
#include "cost/Estimator.h"
#include "engine/KernelCheck.h"
#include "engine/Survey.h"
#include "finding/Merge.h"
#include "record/RecordFile.h"
#include "target/Nvcc.h"
#include "llvm/ADT/StringExtras.h"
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

/// An empty one if the flags name none, or if it cannot be used for \p Reason.
static SharedRecord recordNamedIn(const ParseLog &Log, std::string &Reason) {
  SharedRecord Found = std::make_shared<Record>();
  if (std::string Path;
      llvm::tryGetFromHex(Log.Defines.lookup(LaunchesMacro), Path) &&
      !Path.empty())
    Reason = llvm::toString(loadRecord(Path).moveInto(Found));
  return Found;
}

void Session::run(ASTContext &Context, bool SystemHeaders) {
  if (!Parser)
    return;
  Written.emplace(Context, *std::exchange(Parser, nullptr));
  Uses.emplace(*Written);
  Places.emplace(Context.getSourceManager());
  std::string Unread;
  const SharedRecord Launches =
      Watcher ? Watcher->launches() : recordNamedIn(*Log, Unread);
  Coverage Covered;
  llvm::thread(std::optional(StackBytes), [&] {
    if (Editing)
      Editing->addErrors(Context, *Log);
    const Gpu *Named = Watcher ? Watcher->target() : nullptr;
    On = Named ? Named : Launches->gpu() ? Launches->gpu() : &gpuOf(*Written);
    Covered = Survey{Checks, *Log, Watcher, Editing, *On, *Launches}.run(
        Context, SystemHeaders);
  }).join();
  if (const SourceManager &Sources = Context.getSourceManager();
      !Unread.empty())
    Covered.Gaps.push_back(
        {Sources.getLocForStartOfFile(Sources.getMainFileID()), Unread});
  std::vector<Finding> All;
  for (KernelCheck *Check : Checks)
    llvm::move(Check->finish(Covered), std::back_inserter(All));
  if (Watcher)
    return Watcher->finished(std::move(All), Covered, *Log);
  for (const Finding &F : conclude(std::move(All)))
    for (KernelCheck *Check : Checks)
      if (Check->name() == F.Check && !F.isHidden())
        Check->emit(F);
}

} // namespace warplint
