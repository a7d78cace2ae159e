#include "trace/Trace.h"
#include "trace/Command.h"
#include "wire/Socket.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Process.h"
#include <chrono>
#include <poll.h>

using namespace llvm;

namespace warplint {
namespace {

/// A process may die before it has taken back a launch that failed.
bool canRun(const wire::Shape &Size) {
  auto Volume = [](const std::array<uint32_t, 3> &Sides) {
    return static_cast<double>(Sides[0]) * Sides[1] * Sides[2];
  };
  return Volume(Size.Grid) > 0 && *max_element(Size.Grid) <= INT32_MAX &&
         Volume(Size.Block) > 0 && Volume(Size.Block) <= MaxBlockThreads;
}

class Server {
public:
  Server(const TraceOptions &Given, LiveKernels &Kernels, TrialPlanner *Trials)
      : Given(Given), Kernels(Kernels), Trials(Trials) {}

  Expected<TraceResult> run() {
    const std::string Name =
        formatv("warplint-{0}-{1:x-}", sys::Process::getProcessId(),
                sys::Process::GetRandomNumber());
    Listening = wire::Socket::listenAt(Name);
    if (!Listening)
      return createStringError("cannot open a local socket: " +
                               errnoAsErrorCode().message());
    if (Error Failure =
            Program.start(Given.Command,
                          {"CUDA_INJECTION64_PATH=" + Given.With.Library,
                           wire::SocketVariable + ("=" + Name)},
                          Given.OutputToErrors))
      return std::move(Failure);
    constexpr int PollMilliseconds = 20;
    while (!Program.status()) {
      serve(PollMilliseconds);
      showProgress();
    }
    // A daemon that it has left behind is not waited for.
    for (const auto Ended = Clock::now();
         serve(0) && Clock::now() - Ended < std::chrono::seconds(2);)
      ;
    Result.Status = *Program.status();
    Result.Interrupted = Program.wasInterrupted();
    return Result;
  }

private:
  using Clock = std::chrono::steady_clock;
  struct Client {
    wire::Socket Line;
    size_t Process = 0;
    /// By the process's own numbers.
    std::map<uint32_t, LiveKernel *> Kernels = {};
  };

  /// False if nothing came.
  bool serve(int Milliseconds) {
    std::vector<pollfd> Waiting;
    std::vector<size_t> Owners;
    for (const auto &[I, C] : enumerate(Clients))
      if (C.Line) {
        Waiting.push_back({C.Line.descriptor(), POLLIN, 0});
        Owners.push_back(I);
      }
    Waiting.push_back({Listening.descriptor(), POLLIN, 0});
    if (poll(Waiting.data(), Waiting.size(), Milliseconds) <= 0)
      return false;
    for (const auto &[Own, Ready] : zip(Owners, Waiting))
      if (Current = Own; Ready.revents)
        if (const auto Said = Clients[Own].Line.receive<wire::Message>())
          std::visit([&](const auto &What) { handle(What); }, *Said);
    if (Waiting.back().revents)
      Clients.push_back({Listening.accept(), Kernels.addProcess()});
    return true;
  }

  Client &client() { return Clients[Current]; }

  void handle(const wire::Hello &) {
    client().Line.send(wire::Welcome{
        Given.With.Cupti, Trials ? Trials->editedKernels() : Arguments()});
  }

  void handle(const wire::Trouble &Said) {
    if (!is_contained(Result.Troubles, Said.Why))
      Result.Troubles.push_back(Said.Why);
  }

  void handle(const wire::NewKernel &Seen) {
    LiveKernel &K = Kernels.add(Seen);
    client().Kernels[Seen.Number] = &K;
    wire::KernelPlan Plan;
    if (!K.Sources.empty()) {
      const Signature &Source = *K.Sources.front().Is;
      Plan = {Source.Integers, false, Source.Pointers, Source.StoresIndirectly};
    }
    Plan.HasEdits = Trials && Trials->hasEdits(K);
    client().Line.send(Plan);
  }

  void handle(const wire::Rows &News) {
    for (const wire::Row &R : News.Changed)
      if (LiveKernel *K = client().Kernels[R.Kernel]; K && canRun(R.Size))
        K->Rows[{client().Process, R.Number}] = R;
  }

  void handle(const wire::TrialRequest &Asked) {
    const LiveKernel *K = client().Kernels[Asked.Launch.Kernel];
    client().Line.send(K && Trials && !Program.wasInterrupted()
                           ? Trials->plan(*K, Asked)
                           : wire::TrialPlan());
  }

  void handle(const wire::Outcome &Found) {
    if (Trials)
      Trials->tried(Found, {client().Process, Found.Row});
  }

  /// Whole lines, and ever fewer: the terminal is the command's too.
  void showProgress() {
    const std::chrono::duration<double> Passed = Clock::now() - Began;
    if (Given.Quiet || Passed.count() < NextProgress)
      return;
    NextProgress = 3 * Passed.count();
    uint64_t Launches = 0;
    for (const LiveKernel &K : Kernels.all())
      Launches += K.launches();
    errs() << formatv("warplint: after {0:F0} s, {1:N} {2} of {3}; Ctrl-C "
                      "keeps what there is\n",
                      Passed.count(), Launches,
                      Launches == 1 ? "launch" : "launches",
                      counted(range_size(Kernels.all()), "kernel"));
  }

  const TraceOptions &Given;
  LiveKernels &Kernels;
  TrialPlanner *Trials;
  Command Program;
  wire::Socket Listening;
  std::vector<Client> Clients;
  size_t Current = 0;
  TraceResult Result;
  const Clock::time_point Began = Clock::now();
  double NextProgress = 5;
};

} // namespace

Expected<TraceResult> traceCommand(const TraceOptions &Given,
                                   LiveKernels &Kernels, TrialPlanner *Trials) {
  return Server(Given, Kernels, Trials).run();
}

} // namespace warplint
