#include "project/EditorCommands.h"
#include "project/Includes.h"
#include "project/Paths.h"
#include "llvm/Support/Path.h"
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

static bool hasCudaName(StringRef File) {
  return File.ends_with(".cu") || File.ends_with(".cuh");
}

static bool hasDeviceCode(StringRef File) {
  return mentionsAny(File, {"__global__", "__device__"});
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
  if ((!Found.empty() && Found.front().Heuristic.empty()) ||
      !(hasCudaName(File) || (isHeader(File) && hasDeviceCode(File))))
    return Found;

  const std::string Wanted = canonicalPath(File);
  IncludeScanner Scanner;
  std::optional<CompileCommand> Best;
  Job Lender;
  std::pair<bool, ptrdiff_t> BestRank;
  for (const CompileCommand &Command : Inner.getAllCompileCommands()) {
    Job Unit;
    Unit.File = canonicalPath(Command.Filename, Command.Directory);
    Unit.Directory = Command.Directory;
    if (!compilesCuda(Command) ||
        errorToBool(translate(Command).moveInto(Unit.Command)))
      continue;
    const std::pair<bool, ptrdiff_t> Rank = {
        Scanner.closure(Unit.File, Unit.Command.Flags, Unit.Directory)
            .contains(Wanted),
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

Expected<CompileCommand> forClang(CompileCommand Command) {
  // With no database clangd makes up a Clang command, but the code is nvcc's.
  if (Command.Heuristic == "clangd fallback" && hasCudaName(Command.Filename))
    Command.CommandLine.front() = "nvcc";
  if (!compilesCuda(Command))
    return Command;
  Expected<Translation> Translated = translate(Command);
  if (!Translated)
    return Translated.takeError();
  if (isHeader(Command.Filename))
    Translated->Flags.emplace_back("-Wno-pragma-once-outside-header");
  CompileCommand Result = Translated->commandFor(
      absolutePath(Command.Filename, Command.Directory), Command.Directory);
  Result.Heuristic = Command.Heuristic;
  return Result;
}

} // namespace warplint
