#include "support/Workers.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Support/thread.h"
#include <array>
#include <climits>
#include <csignal>
#include <cstring>
#include <list>
#include <malloc.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace warplint {
namespace {

constexpr int OutOfMemoryStatus = 3;
/// Clang recurses as deeply as the source nests.
constexpr unsigned StackMiB = 256;
constexpr unsigned HeapMiB = 1024;

struct Child {
  size_t Index = 0;
  pid_t Id = 0;
  int Pipe = -1;
  std::string Output;
};

[[noreturn]] void outOfMemory() { _exit(OutOfMemoryStatus); }

/// A parse takes memory in small steps, and page faults then take a sixth of
/// its time. So the heap starts large, and in huge pages where there are any.
void reserveHeap(size_t MiB) {
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, INT_MAX);
  void *volatile Block = malloc(MiB << 20);
  const uintptr_t Page = getpagesize();
  if (Block)
    madvise(static_cast<char *>(Block) -
                reinterpret_cast<uintptr_t>(Block) % Page,
            MiB << 20, MADV_HUGEPAGE);
  free(Block);
}

[[noreturn]] void work(int Pipe, pid_t Parent, const WorkerLimits &Limits,
                       function_ref<std::string()> Task) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != Parent)
    _exit(1);
  const rlimit NoCore{0, 0};
  setrlimit(RLIMIT_CORE, &NoCore);
  // AddressSanitizer's shadow memory alone is over any limit.
  if (Limits.MemoryMiB && !LLVM_ADDRESS_SANITIZER_BUILD) {
    // This stack and the model's count against the limit, though untouched.
    const rlim_t Bytes = (rlim_t{Limits.MemoryMiB} + 2 * StackMiB) << 20;
    const rlimit Memory{Bytes, Bytes};
    setrlimit(RLIMIT_DATA, &Memory);
  }
  // Half of a limit leaves room for the stacks and for what is mapped.
  reserveHeap(Limits.MemoryMiB ? std::min(HeapMiB, Limits.MemoryMiB / 2)
                               : HeapMiB);
  std::set_new_handler(outOfMemory);
  install_bad_alloc_error_handler(
      [](void *, const char *, bool) { outOfMemory(); });
  install_fatal_error_handler([](void *, const char *Reason, bool) {
    if (StringRef(Reason).contains("pthread_create"))
      outOfMemory();
    abort();
  });
  signal(SIGALRM, SIG_DFL);
  alarm(Limits.Seconds);

  thread(std::optional(StackMiB << 20), [&] {
    raw_fd_ostream(Pipe, /*shouldClose=*/false) << Task();
    _exit(0);
  }).join();
  _exit(1);
}

Expected<std::string> collect(Child &C, const WorkerLimits &Limits) {
  close(C.Pipe);
  int Status = 0;
  sys::RetryAfterSignal(-1, waitpid, C.Id, &Status, 0);
  if (WIFEXITED(Status) && WEXITSTATUS(Status) == 0)
    return std::move(C.Output);
  if (WIFEXITED(Status) && WEXITSTATUS(Status) == OutOfMemoryStatus)
    return createStringError("it needs more than " + Twine(Limits.MemoryMiB) +
                             " MiB of memory; raise --max-memory");
  if (WIFEXITED(Status))
    return createStringError("its worker ended with status " +
                             Twine(WEXITSTATUS(Status)));
  if (WTERMSIG(Status) == SIGALRM)
    return createStringError("it timed out after " + Twine(Limits.Seconds) +
                             " s; raise --timeout");
  return createStringError(Twine("its worker crashed: ") +
                           strsignal(WTERMSIG(Status)));
}

} // namespace

void runWorkers(size_t Count, const WorkerLimits &Limits,
                function_ref<std::string(size_t)> Task,
                function_ref<void(size_t, Expected<std::string>)> Done) {
  size_t Started = 0;
  runWorkers(
      [&] { return Started < Count ? std::optional(Started++) : std::nullopt; },
      Limits, Task, Done);
}

void runWorkers(function_ref<std::optional<size_t>()> Next,
                const WorkerLimits &Limits,
                function_ref<std::string(size_t)> Task,
                function_ref<void(size_t, Expected<std::string>)> Done) {
  // A parent that ignores this signal would leave no exit status to collect.
  signal(SIGCHLD, SIG_DFL);
  const pid_t Parent = getpid();
  std::list<Child> Running;
  for (;;) {
    if (const std::optional<size_t> Ready =
            Running.size() < Limits.Processes ? Next() : std::nullopt) {
      const size_t Index = *Ready;
      std::array<int, 2> Ends = {-1, -1};
      const pid_t Id = pipe(Ends.data()) ? -1 : fork();
      if (Id == 0)
        work(Ends[1], Parent, Limits, [&] { return Task(Index); });
      if (Id > 0) {
        Running.push_back({Index, Id, Ends[0], ""});
      } else {
        Done(Index,
             createStringError("cannot start a worker: " + sys::StrError()));
        close(Ends[0]);
      }
      close(Ends[1]);
      continue;
    }

    if (Running.empty())
      return;
    std::vector<pollfd> Pipes;
    for (const Child &C : Running)
      Pipes.push_back({C.Pipe, POLLIN, 0});
    poll(Pipes.data(), Pipes.size(), -1);
    const pollfd *Polled = Pipes.data();
    Running.remove_if([&](Child &C) {
      if (!(Polled++)->revents)
        return false;
      std::array<char, 1 << 16> Chunk;
      const ssize_t Bytes =
          sys::RetryAfterSignal(-1, ::read, C.Pipe, Chunk.data(), Chunk.size());
      if (Bytes > 0)
        C.Output.append(Chunk.data(), Bytes);
      else
        Done(C.Index, collect(C, Limits));
      return Bytes <= 0;
    });
  }
}

} // namespace warplint
