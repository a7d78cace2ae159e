#include "inject/Trials.h"
#include "inject/Trial.h"
#include <algorithm>
#include <future>
#include <unistd.h>

namespace warplint::inject {

/// For one kernel. A refusal counts for half of them.
constexpr unsigned MaxTrials = 12, FirstKinds = 3, MaxPatterns = 16;
constexpr std::chrono::seconds Patience(30);
constexpr int EndedStatus = 2;

static bool isPowerOf(uint64_t Base, uint64_t N) {
  while (N % Base == 0)
    N /= Base;
  return N == 1;
}

/// Which pointers are null, aligned, and equal: what most edits assume.
static std::vector<Address> patternOf(const Kernel &Of, const Launch &L) {
  std::vector<Address> Seen, Pattern;
  for (const wire::Pointer &P : Of.Plan.Pointers) {
    const Address At = Seen.emplace_back(L.word(Of, P.Parameter, P.Offset));
    Pattern.push_back(!At ? 1 : At % ChunkBytes ? 2 : 0);
    Pattern.push_back(std::find(Seen.begin(), Seen.end(), At) - Seen.begin());
  }
  return Pattern;
}

// The first launch is the best evidence, as a later one may find its answer
// already there. But it may be a small warm-up, or one on zeros.
bool Trials::History::isDue(uint32_t Row, double Threads) const {
  return Trials < MaxTrials &&
         (Launches == 2 || isPowerOf(HasEvidence ? 10 : 2, Launches) ||
          (!Rows.count(Row) &&
           (Rows.size() < FirstKinds || Threads >= 2 * MostThreads)));
}

void Trials::moduleLoaded(std::string_view Cubin) {
  using namespace std::string_view_literals;
  auto Names = [&](std::string_view Name) {
    return memmem(Cubin.data(), Cubin.size(), Name.data(), Name.size());
  };
  if (InTrial)
    return;
  if (Names("\0malloc\0"sv))
    HasHeap = true;
  if (std::none_of(Edited.begin(), Edited.end(), Names))
    return;
  const std::lock_guard Held(CubinLock);
  Cubins.emplace(Cubin);
}

wire::TrialRequest Trials::request(const Kernel &Of, const Launch &L,
                                   uint32_t Row) {
  wire::TrialRequest Asked;
  Asked.Launch.Number = Row;
  Asked.Launch.Kernel = Of.Is.Number;
  Asked.Launch.Size = L.Config.Size;
  for (const wire::Integer &Which : Of.Plan.Integers)
    Asked.Launch.Integers.push_back(L.integer(Of, Which));

  Handle Module = nullptr;
  unsigned Count = 0;
  Api.FuncGetModule(&Module, functionOf(L.Function));
  Api.ModuleGetFunctionCount(&Count, Module);
  std::vector<Handle> Functions(Count);
  if (!Api.ModuleEnumerateFunctions(Functions.data(), Count, Module))
    for (const Handle Function : Functions)
      if (const char *Symbol = nullptr; !Api.FuncGetName(&Symbol, Function))
        Asked.Siblings.emplace_back(Symbol);

  Asked.Refusal = refusalOf(Of);
  const std::lock_guard Held(CubinLock);
  for (const std::string &Cubin : Cubins)
    if (Cubin.find(Of.Is.Symbol + '\0') != std::string::npos)
      Asked.Cubins.push_back(Cubin);
  return Asked;
}

/// A kernel that is running may wait for the very launch that is held up, so
/// another thread does the waiting.
static void requireIdleGpu() {
  Handle Context = nullptr;
  Api.CtxGetCurrent(&Context);
  std::packaged_task<int()> Wait([Context] {
    IsOurs = true;
    Api.CtxSetCurrent(Context);
    return Api.CtxSynchronize();
  });
  std::future<int> Status = Wait.get_future();
  std::thread(std::move(Wait)).detach();
  if (Status.wait_for(Patience) != std::future_status::ready)
    throw Refusal{"the GPU did not fall idle"};
  require(Status.get(), "finish the program's earlier work");
}

std::string Trials::refusalOf(const Kernel &Of) const {
  if (const char *Why = Forbidden)
    return Why;
  if (Contexts > 1)
    return "the process uses several GPUs or contexts";
  if (HasHeap && Of.Plan.StoresIndirectly)
    return "it may write what another kernel has got from malloc";
  return "";
}

void Trials::requireQuiet(const Kernel &Of) {
  if (!Door.close(Patience))
    throw Refusal{"another thread stays in a call of the driver"};
  if (const std::string Why = refusalOf(Of); !Why.empty())
    throw Refusal{Why};
  if (Captures)
    throw Refusal{"a graph was being captured"};
  requireIdleGpu();
}

void Trials::consider(const Kernel &Of, const Launch &L,
                      const Recorder::Row &Kind) {
  if (!Of.Plan.HasEdits || Captures || Barrier::isInCall())
    return;
  const std::lock_guard Held(OneAtATime);
  History &Past = Histories[&Of];
  const uint32_t Row = Kind.Is.Number;
  double Threads = 1;
  for (size_t Axis = 0; Axis < 3; ++Axis)
    Threads *= static_cast<double>(L.Config.Size.Grid[Axis]) *
               L.Config.Size.Block[Axis];
  ++Past.Launches;
  const bool IsNewPattern = Past.Patterns.size() < MaxPatterns &&
                            Past.Patterns.insert(patternOf(Of, L)).second;
  if (Threads == 0 || !(IsNewPattern || Past.isDue(Row, Threads)))
    return;
  ++Past.Trials;
  Past.Rows.insert(Row);
  Past.MostThreads = std::max(Past.MostThreads, Threads);
  const auto Plan = Command.ask<wire::TrialPlan>(request(Of, L, Row));
  if (Plan.Edits.empty())
    return;

  size_t Reported = 0;
  auto Report = [&](wire::Outcome Found) {
    ++Reported;
    Found.Row = Row;
    Past.HasEvidence |= Found.Are > wire::Results::NoEvidence;
    Command.tell(Found);
    if (!Found.Ends)
      return;
    Record.flush();
    (void)std::fflush(stdout);
    _exit(EndedStatus);
  };
  auto GiveUp = [&](const std::string &Why) {
    Past.Trials += MaxTrials / 2 - 1;
    while (Reported < Plan.Edits.size())
      Report({Plan.Edits[Reported].Number,
              Row,
              wire::Results::NotTried,
              Why,
              {},
              {},
              false});
  };
  try {
    requireQuiet(Of);
    // Tracing would slow the kernels that are timed.
    Record.setTracing(false);
    InTrial = true;
    runTrial({Of, L, Plan, Memory.list(), Report});
  } catch (const Refusal &R) {
    GiveUp(R.Why);
  } catch (const Fault &Dead) {
    Report({Plan.Edits.front().Number,
            Row,
            wire::Results::NotTried,
            "the snapshot failed: " + Dead.Why,
            {},
            {},
            true});
  }
  InTrial = false;
  Door.open();
}

} // namespace warplint::inject
