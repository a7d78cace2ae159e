#include "project/EditorCommands.h"
#include "flags/AllowedFlags.h"
#include "project/Includes.h"
#include "project/JobMaker.h"
#include "support/Paths.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include <mutex>

using namespace llvm;

namespace warplint {

// clangd asks from several threads.
static std::mutex Lock;
static StringMap<Job> Includers;

std::optional<Job> includerOf(StringRef Header) {
  const std::lock_guard Held(Lock);
  const auto It = Includers.find(canonicalPath(Header));
  return It == Includers.end() ? std::nullopt : std::optional(It->second);
}

static bool isCudaFile(StringRef File) {
  return File.ends_with(".cu") || File.ends_with(".cuh") ||
         (isHeader(File) && mentionsAny(File, {"__global__", "__device__"}));
}

static CompileCommand lend(CompileCommand Command, StringRef File) {
  const std::string Own = canonicalPath(Command.Filename, Command.Directory);
  erase_if(Command.CommandLine, [&](const std::string &Word) {
    return canonicalPath(Word, Command.Directory) == Own;
  });
  append_values(Command.CommandLine, "-x", "cuda", File.str());
  Command.Heuristic = "inferred from " + Own;
  Command.Filename = File;
  return Command;
}

std::vector<CompileCommand>
CudaDatabase::getCompileCommands(StringRef File) const {
  std::vector<CompileCommand> Found = Inner.getCompileCommands(File);
  if ((!Found.empty() && Found.front().Heuristic.empty()) || !isCudaFile(File))
    return Found;

  const std::string Wanted = canonicalPath(File);
  const Request Plain;
  JobMaker Maker(Plain);
  IncludeScanner Scanner;
  std::optional<CompileCommand> Best;
  Job Lender;
  std::pair<bool, ptrdiff_t> BestRank;
  for (const CompileCommand &Command : Inner.getAllCompileCommands()) {
    if (!compilesCuda(Command))
      continue;
    const Job Unit = Maker.fromDatabase(Command.Filename, Command);
    if (!Unit.Problem.empty())
      continue;
    const std::pair<bool, ptrdiff_t> Rank = {
        Scanner.closure(Unit).contains(Wanted),
        mismatch(Wanted, Unit.File).first - Wanted.begin()};
    if (!Best || Rank > BestRank)
      std::tie(Best, Lender, BestRank) = std::tie(Command, Unit, Rank);
  }

  const std::lock_guard Held(Lock);
  Includers.erase(Wanted);
  if (BestRank.first)
    Includers[Wanted] = std::move(Lender);
  return Best ? std::vector{lend(*Best, File)} : Found;
}

/// Neither tool has found a database, so each has made up a command.
static bool isMadeUp(const CompileCommand &Command) {
  return Command.Heuristic == "clangd fallback" ||
         sys::path::filename(Command.CommandLine.front()) == "clang-tool";
}

/// The unit that `warplint FILE` would lint.
static Expected<Job> jobWithoutDatabase(const CompileCommand &Command,
                                        const std::string &File,
                                        const Arguments &More) {
  Arguments Flags;
  copy_if(drop_begin(Command.CommandLine), std::back_inserter(Flags),
          [&](StringRef Word) {
            return Word != Command.Filename && Word != "-xobjective-c++-header";
          });
  Request Asked{
      {linkPath(Command.Filename, Command.Directory)}, "", {}, More, {}};
  if (!Flags.empty())
    Asked.Flags = Flags;
  Expected<Project> Loaded = loadProject(Asked);
  if (!Loaded)
    return Loaded.takeError();
  if (Loaded->Jobs.empty())
    return JobMaker(Asked).withoutDatabase(File);
  const std::lock_guard Held(Lock);
  Includers.erase(File);
  if (Loaded->Jobs.front().File != File)
    Includers[File] = Loaded->Jobs.front();
  return Loaded->Jobs.front();
}

Expected<CompileCommand> forClang(CompileCommand Command,
                                  const Arguments &More) {
  const std::string File = canonicalPath(Command.Filename, Command.Directory);
  const Request Asked{{}, "", {}, More, {}};
  Job Unit;
  if (isMadeUp(Command) && isCudaFile(File)) {
    if (Error Failure = jobWithoutDatabase(Command, File, More).moveInto(Unit))
      return std::move(Failure);
  } else if (compilesCuda(Command)) {
    Unit = JobMaker(Asked).fromDatabase(Command.Filename, Command);
  } else {
    return Command;
  }
  if (!Unit.Problem.empty())
    return createStringError(Unit.Problem);
  if (isHeader(File))
    Unit.Command.Flags.emplace_back("-Wno-pragma-once-outside-header");
  CompileCommand Result = Unit.Command.commandFor(
      absolutePath(Command.Filename, Command.Directory), Unit.directory());
  Result.Heuristic = Command.Heuristic;
  return Result;
}

void keepAllowedFlags(CompileCommand &Command) {
  Arguments &Line = Command.CommandLine;
  if (Line.empty())
    return;
  // These names choose another driver, to which the same words mean more.
  static const Regex OtherDriver("(^|-)(cl|dxc|flang)($|[-.])");
  const std::string Program =
      OtherDriver.match(sys::path::filename(Line.front())) ? "clang"
                                                           : Line.front();
  Arguments Allowed =
      sortClangFlags(ArrayRef(Line).drop_front().take_until([](StringRef Word) {
        return Word == "--";
      })).Allowed;
  Line = {Program, NoConfigFile.str()};
  append_range(Line, Allowed);
  Line.push_back(absolutePath(Command.Filename, Command.Directory));
}

} // namespace warplint
