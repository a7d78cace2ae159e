#include "trace/Command.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/raw_ostream.h"
#include <csignal>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace warplint {

constexpr std::array EndingSignals = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
static std::array<struct sigaction, EndingSignals.size()> FormerActions;
static volatile sig_atomic_t CommandProcess = 0, OwnProcess = 0,
                             Interrupted = 0;

static void passOn(int Signal, siginfo_t *From, void *) {
  constexpr int Killed = 128;
  // A worker has inherited this.
  if (getpid() != OwnProcess)
    _exit(Killed + Signal);
  Interrupted = 1;
  // The terminal sends its own to the command too.
  if (CommandProcess && From->si_code != SI_KERNEL)
    kill(CommandProcess, Signal);
}

Expected<std::string> findCommand(const Arguments &Line) {
  const ErrorOr<std::string> Program =
      Line.front().empty() ? std::string()
                           : sys::findProgramByName(Line.front());
  if (Program && sys::fs::can_execute(*Program))
    return *Program;
  return createStringError("cannot run '" + Line.front() + "': " +
                           (!Program ? "it is not on PATH"
                            : sys::fs::exists(*Program)
                                ? "it is not executable"
                                : "there is no such file"));
}

Command::Command() {
  OwnProcess = getpid();
  Interrupted = 0;
  struct sigaction Action = {};
  Action.sa_sigaction = passOn;
  Action.sa_flags = SA_SIGINFO | SA_RESTART;
  for (const auto &[Signal, Former] : zip(EndingSignals, FormerActions))
    // Under nohup, the command must go on ignoring it.
    if (sigaction(Signal, nullptr, &Former); Former.sa_handler != SIG_IGN)
      sigaction(Signal, &Action, nullptr);
}

Command::~Command() {
  CommandProcess = 0;
  for (const auto &[Signal, Former] : zip(EndingSignals, FormerActions))
    sigaction(Signal, &Former, nullptr);
}

Error Command::start(const Arguments &Line, const Arguments &Settings,
                     bool OutputToErrors) {
  Expected<std::string> Program = findCommand(Line);
  if (!Program)
    return Program.takeError();
  auto Pointers = [](const Arguments &Words) {
    std::vector<char *> List;
    for (const std::string &Word : Words)
      List.push_back(const_cast<char *>(Word.c_str()));
    return List;
  };
  std::vector<char *> Words = Pointers(Line), Environment = Pointers(Settings);
  for (char **Entry = environ; *Entry; ++Entry)
    if (none_of(Settings, [&](StringRef Own) {
          return Own.split('=').first == StringRef(*Entry).split('=').first;
        }))
      Environment.push_back(*Entry);
  Words.push_back(nullptr);
  Environment.push_back(nullptr);

  posix_spawn_file_actions_t Files;
  posix_spawn_file_actions_init(&Files);
  if (OutputToErrors)
    posix_spawn_file_actions_adddup2(&Files, STDERR_FILENO, STDOUT_FILENO);
  outs().flush();
  pid_t Process = 0;
  const int Failure = posix_spawn(&Process, Program->c_str(), &Files, nullptr,
                                  Words.data(), Environment.data());
  posix_spawn_file_actions_destroy(&Files);
  if (Failure)
    return createStringError("cannot run '" + Line.front() +
                             "': " + strerror(Failure));
  CommandProcess = Process;
  return Error::success();
}

std::optional<int> Command::status() {
  constexpr int Killed = 128;
  if (int Raw = 0; !Status && waitpid(CommandProcess, &Raw, WNOHANG)) {
    CommandProcess = 0;
    Status = WIFSIGNALED(Raw) ? Killed + WTERMSIG(Raw) : WEXITSTATUS(Raw);
  }
  return Status;
}

bool Command::wasInterrupted() const { return Interrupted; }

} // namespace warplint
