// The library's entry. The driver loads it for CUDA_INJECTION64_PATH when a
// process first uses CUDA, and CUPTI then shows it the process's calls.

#include "inject/Calls.h"
#include "inject/Graphs.h"
#include "inject/Trials.h"
#include "inject/Workbench.h"
#include <csignal>
#include <thread>

namespace warplint::inject {
namespace {

constexpr std::chrono::milliseconds FlushPeriod(250);
/// CUPTI hands over no buffer that has a running kernel, and Ctrl-C loses those
/// that it keeps. So they are small.
constexpr size_t ActivityBytes = 32 << 10;
constexpr uint32_t MaxCallNumber = 2048;

class Tracker {
public:
  explicit Tracker(wire::Socket Line) : Command(std::move(Line)) {}

  /// Returns why it cannot.
  std::string start();
  void stop();

  void onCall(const cupti::Call &Call, const CallKind &Kind);
  void onResource(uint32_t Event, const cupti::ResourceData &Data);

  Channel Command;
  Kernels Known{Command};
  Recorder Record{Command};
  std::vector<CallKind> Kinds;
  /// In the child of a fork, and once the process is exiting.
  std::atomic<bool> Off = false;

private:
  void onEntry(const cupti::Call &Call, const CallKind &Kind);
  void onSuccess(const cupti::Call &Call, const CallKind &Kind);
  void onLaunch(const cupti::Call &Call, const CallKind &Kind);
  bool isCapturing(Handle Stream, const CallKind &Kind) const;
  void flushUntilStopped();

  Graphs Executables{Known, Record};
  std::atomic<int> Captures = 0;
  std::optional<Trials> Trying;
  std::thread Flusher;
  std::mutex StopLock;
  std::condition_variable Stopped;
};

/// It is never destroyed, as the program's own destructors may call CUDA.
Tracker *TheTracker = nullptr;

bool Tracker::isCapturing(Handle Stream, const CallKind &Kind) const {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  auto *const OwnStream = reinterpret_cast<Handle>(uintptr_t{2});
  int Status = 0;
  return Captures &&
         !Api.StreamIsCapturing(!Stream && Kind.PerThread ? OwnStream : Stream,
                                &Status) &&
         Status;
}

void Tracker::onLaunch(const cupti::Call &Call, const CallKind &Kind) {
  const Launch L = launchOf(Call, Kind);
  // A launch that is captured runs when its graph does.
  if (isCapturing(L.Config.Stream, Kind))
    return;
  *Call.Kept = const_cast<Recorder::Batch *>(Record.repeated(L));
  const Kernel *Of = *Call.Kept ? nullptr : Known.find(L.Function);
  if (!Of)
    return;
  const Recorder::Batch &Rows = Record.rowFor(*Of, L);
  if (Trying) {
    if (Of->Is.Symbol.find("ncclDev") != std::string::npos ||
        Of->Is.Symbol.find("ncclKernel") != std::string::npos)
      Trying->forbid("the process uses NCCL");
    Trying->consider(*Of, L, *Rows->front());
    Trying->Door.enter();
  } else {
    Record.expectRepeats(L, Rows);
  }
  Record.launched(Rows, Call.Correlation);
  *Call.Kept = const_cast<Recorder::Batch *>(&Rows);
}

void Tracker::onEntry(const cupti::Call &Call, const CallKind &Kind) {
  *Call.Kept = nullptr;
  if (Kind.Does <= CallKind::LaunchEx)
    onLaunch(Call, Kind);
  if (Trying && !*Call.Kept)
    Trying->Door.enter();
  // Another thread may get the same address before this call's exit.
  if (Kind.Does == CallKind::Free)
    Trying->Memory.remove(word<Address>(Call, 0));
  else if (Kind.Does == CallKind::Unmap)
    Trying->Memory.remove(word<Address>(Call, 0), word<size_t>(Call, 1));
  else if (Kind.Does == CallKind::DestroyGraph)
    Executables.forget(word<Handle>(Call, 0));
  else if (Kind.Does == CallKind::EndCapture)
    Captures -= isCapturing(word<Handle>(Call, 0), Kind);
  else if (Kind.Does == CallKind::LaunchGraph)
    if (const auto Rows = Executables.kernelsOf(word<Handle>(Call, 0)))
      Record.launched(Rows, Call.Correlation);
}

void Tracker::onSuccess(const cupti::Call &Call, const CallKind &Kind) {
  using Is = Allocations::Kind;
  auto Given = [&] {
    const auto *Where = word<const Address *>(Call, 0);
    return Where ? *Where : 0;
  };
  switch (Kind.Does) {
  case CallKind::BeginCapture:
    ++Captures;
    return;
  case CallKind::Instantiate:
    return Executables.read(*word<Handle *>(Call, 0), word<Handle>(Call, 1));
  case CallKind::UpdateGraph:
    return Executables.read(word<Handle>(Call, 0), word<Handle>(Call, 1));
  case CallKind::Allocate:
    return Trying->Memory.add(Given(), word<size_t>(Call, 1), Is::Allocated);
  case CallKind::AllocateInStream:
  case CallKind::AllocateFromPool:
    return Trying->Memory.add(
        Given(), word<size_t>(Call, 1),
        isCapturing(
            word<Handle>(Call, Kind.Does == CallKind::AllocateFromPool ? 3 : 2),
            Kind)
            ? Is::OfGraph
            : Is::Allocated);
  case CallKind::Locate:
    if (Span Found;
        !Api.MemGetAddressRange(&Found.First, &Found.Bytes, Given()))
      Trying->Memory.add(Found.First, Found.Bytes, Is::Exact);
    return;
  case CallKind::Register:
  case CallKind::Map:
    return Trying->Memory.add(word<Address>(Call, 0), word<size_t>(Call, 1),
                              Kind.Does == CallKind::Map ? Is::Mapped
                                                         : Is::Exact);
  case CallKind::Forbid:
    return Trying->forbid(Kind.Why);
  default:
    return;
  }
}

void Tracker::onCall(const cupti::Call &Call, const CallKind &Kind) {
  if (!Call.IsExit)
    return onEntry(Call, Kind);
  if (!*Call.Status)
    onSuccess(Call, Kind);
  else if (*Call.Kept)
    Record.withdraw(*static_cast<Recorder::Batch *>(*Call.Kept),
                    Call.Correlation);
  if (Trying)
    Trying->Door.leave();
}

void Tracker::onResource(uint32_t Event, const cupti::ResourceData &Data) {
  if (Event == cupti::ModuleUnloading || Event == cupti::ContextEnding) {
    Known.forgetHandles();
    Record.forgetHandles();
  }
  if (!Trying)
    return;
  if (Event == cupti::ModuleLoaded)
    Trying->moduleLoaded({Data.Loaded->Cubin, Data.Loaded->Bytes});
  else if (Event == cupti::ContextCreated)
    ++Trying->Contexts;
  else if (Event == cupti::ContextEnding && !--Trying->Contexts)
    Trying->Memory.clear();
}

void callback(void *, int Domain, uint32_t Number, const void *Data) {
  if (TheTracker->Off)
    return;
  // A module of the program's may be loaded within a call of ours.
  if (Domain == cupti::Resource)
    return TheTracker->onResource(
        Number, *static_cast<const cupti::ResourceData *>(Data));
  if (std::exchange(IsOurs, true))
    return;
  TheTracker->onCall(*static_cast<const cupti::Call *>(Data),
                     TheTracker->Kinds[Number]);
  IsOurs = false;
}

void giveBuffer(uint8_t **Buffer, size_t *Bytes, size_t *MaxRecords) {
  *Buffer = new uint8_t[ActivityBytes];
  *Bytes = ActivityBytes;
  *MaxRecords = 0;
}

void takeBuffer(Handle, uint32_t, uint8_t *Buffer, size_t, size_t Filled) {
  for (const cupti::KernelActivity *Run = nullptr;
       !Api.ActivityGetNextRecord(Buffer, Filled, &Run);)
    if (Run->Kind == cupti::ConcurrentKernel)
      TheTracker->Record.timed(*Run);
  delete[] Buffer;
}

void Tracker::flushUntilStopped() {
  IsOurs = true;
  std::unique_lock Held(StopLock);
  while (!Stopped.wait_for(Held, FlushPeriod, [&] { return Off.load(); })) {
    Api.ActivityFlushAll(0);
    Record.flush();
  }
}

std::string Tracker::start() {
  const auto [Cupti, Edited] = Command.ask<wire::Welcome>(wire::Hello());
  if (std::string Why = loadFunctions(Cupti); !Why.empty())
    return Why;
  if (!Edited.empty())
    Trying.emplace(Command, Record, Edited, Captures);
  Kinds.resize(MaxCallNumber);

  Handle Subscriber = nullptr;
  int Status = Api.Subscribe(&Subscriber, callback, nullptr);
  if (Status == cupti::AlreadySubscribed)
    return "a profiler or a debugger is attached to it";
  if (!Status)
    Status = Api.ActivityRegisterCallbacks(giveBuffer, takeBuffer);
  if (const char *Name = ""; Status) {
    Api.GetResultString(Status, &Name);
    return std::string("CUPTI does not start: ") + Name;
  }
  for (uint32_t Number = 1; Number < MaxCallNumber; ++Number) {
    const char *Name = nullptr;
    if (Api.GetCallbackName(cupti::DriverApi, Number, &Name) || !Name)
      continue;
    Kinds[Number] = classify(Name);
    if (Kinds[Number].Does <=
        (Trying ? CallKind::Other : CallKind::DestroyGraph))
      Api.EnableCallback(true, Subscriber, cupti::DriverApi, Number);
  }
  for (const uint32_t Event : {cupti::ContextCreated, cupti::ContextEnding,
                               cupti::ModuleLoaded, cupti::ModuleUnloading})
    if (Trying || Event != cupti::ModuleLoaded)
      Api.EnableCallback(true, Subscriber, cupti::Resource, Event);
  Record.setTracing(true);

  // The program's signals must go to its own threads.
  sigset_t All, Old;
  sigfillset(&All);
  pthread_sigmask(SIG_SETMASK, &All, &Old);
  Flusher = std::thread(&Tracker::flushUntilStopped, this);
  pthread_sigmask(SIG_SETMASK, &Old, nullptr);
  pthread_atfork(nullptr, nullptr, [] {
    TheTracker->Off = true;
    TheTracker->Command.abandon();
  });
  (void)std::atexit([] { TheTracker->stop(); });
  return "";
}

void Tracker::stop() {
  constexpr uint32_t Forced = 1;
  if (Off)
    return;
  {
    const std::lock_guard Held(StopLock);
    Off = true;
  }
  Stopped.notify_all();
  Flusher.join();
  Api.ActivityFlushAll(Forced);
  Record.flush();
}

} // namespace
} // namespace warplint::inject

// NOLINTNEXTLINE(readability-identifier-naming): the driver calls it so.
extern "C" [[gnu::visibility("default")]] int InitializeInjection() {
  using namespace warplint;
  using inject::TheTracker;
  const char *Name = std::getenv(wire::SocketVariable);
  wire::Socket Line =
      Name && !TheTracker ? wire::Socket::connectTo(Name) : wire::Socket();
  if (!Line)
    return 1;
  TheTracker = new inject::Tracker(std::move(Line));
  if (const std::string Why = TheTracker->start(); !Why.empty())
    TheTracker->Command.tell(wire::Trouble{Why});
  return 1;
}
