#include "project/Project.h"
#include "project/Includes.h"
#include "project/Paths.h"
#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include <set>

using namespace llvm;

namespace warplint {
namespace {

constexpr StringLiteral DatabaseName = "compile_commands.json";

Expected<std::string> findDatabase(const Request &Asked) {
  if (!Asked.BuildPath.empty()) {
    const std::string Path = sys::fs::is_directory(Asked.BuildPath)
                                 ? absolutePath(DatabaseName, Asked.BuildPath)
                                 : Asked.BuildPath;
    if (!sys::fs::exists(Path))
      return createStringError("there is no compile database at '" + Path +
                               "'; CMake writes one when it is given "
                               "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON");
    return canonicalPath(Path);
  }
  if (Asked.Flags && !Asked.Paths.empty())
    return "";
  Arguments Roots = {"."};
  if (Asked.Paths.size() == 1)
    Roots.insert(Roots.begin(), Asked.Paths.front());
  for (const std::string &Root : Roots)
    for (const char *Folder : {"/", "/build/"})
      if (const std::string Path = Root + Folder + DatabaseName.str();
          sys::fs::exists(Path))
        return canonicalPath(Path);
  return "";
}

Expected<std::vector<CompileCommand>> readDatabase(const std::string &Path) {
  using namespace clang::tooling;
  auto Broken = [&](const Twine &Why) {
    return createStringError("cannot read the compile database '" + Path +
                             "': " + Why + "; generate it again");
  };
  const auto Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer)
    return Broken(Buffer.getError().message());
  StringRef Text = (*Buffer)->getBuffer();
  Text.consume_front("\xEF\xBB\xBF");
  // Clang reads it as YAML, and would take half a file for a whole one.
  if (Expected<json::Value> Parsed =
          json::parse(json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text));
      !Parsed)
    return Broken(toString(Parsed.takeError()));
  std::string Why;
  const auto Database = JSONCompilationDatabase::loadFromBuffer(
      Text, Why, JSONCommandLineSyntax::Gnu);
  if (!Database)
    return Broken(StringRef(Why).rtrim('.'));
  std::vector<CompileCommand> Commands = Database->getAllCompileCommands();
  for (CompileCommand &Command : Commands)
    Command.Directory =
        absolutePath(Command.Directory, sys::path::parent_path(Path));
  erase_if(Commands, [](const CompileCommand &C) { return !compilesCuda(C); });
  return Commands;
}

/// Leaves out hidden folders and CMake's own.
Expected<Arguments> sourcesIn(StringRef Folder) {
  Arguments Found;
  std::error_code Failure;
  for (sys::fs::recursive_directory_iterator
           It(Folder, Failure, /*follow_symlinks=*/false),
       End;
       It != End && !Failure; It.increment(Failure)) {
    const StringRef Name = sys::path::filename(It->path());
    if (Name.starts_with(".") || Name == "CMakeFiles")
      It.no_push();
    else if ((Name.ends_with(".cu") || isHeader(Name)) &&
             sys::fs::is_regular_file(It->path()))
      Found.push_back(canonicalPath(It->path()));
  }
  if (Failure)
    return createStringError("cannot list '" + Folder +
                             "': " + Failure.message());
  sort(Found);
  return Found;
}

class Loader {
public:
  explicit Loader(const Request &Asked)
      : Asked(Asked), Flags(Asked.Flags.value_or(Arguments())) {}

  Expected<Project> run() {
    if (Error Failure = checkFlags())
      return std::move(Failure);
    if (Error Failure = findDatabase(Asked).moveInto(Result.Database))
      return std::move(Failure);
    if (!Result.Database.empty())
      if (Error Failure = readDatabase(Result.Database).moveInto(Commands))
        return std::move(Failure);
    for (const CompileCommand &Command : Commands)
      Units.push_back(
          makeJob(canonicalPath(Command.Filename, Command.Directory), Command));

    if (Asked.Paths.empty() && !Result.Database.empty())
      Result.Jobs = Units;
    else
      for (const std::string &Path :
           Asked.Paths.empty() ? Arguments{"."} : Asked.Paths)
        if (Error Failure = addPath(Path))
          return std::move(Failure);
    addIncluded();
    if (Result.Jobs.empty())
      return createStringError(
          Result.Database.empty()
              ? "found no CUDA files; name some, or a compile database with -p"
              : "the compile database '" + Result.Database +
                    "' has no CUDA "
                    "unit to lint; name a file, or another database with -p");

    std::set<std::pair<std::string, Arguments>> Seen;
    erase_if(Result.Jobs, [&](const Job &J) {
      return !Seen.emplace(J.File, J.Command.Flags).second;
    });
    sort(Result.Jobs, [](const Job &A, const Job &B) {
      return std::tie(A.File, A.Command.Flags) <
             std::tie(B.File, B.Command.Flags);
    });
    const bool Whole = all_of(
        ArrayRef(Units).take_front(Commands.size()), [&](const Job &Unit) {
          return Seen.count({Unit.File, Unit.Command.Flags});
        });
    for (Job &J : Result.Jobs)
      J.AmongAll = Whole || !J.OnlyFor.empty();
    Result.AllUnits = std::move(Units);
    return std::move(Result);
  }

private:
  Error checkFlags() {
    Expected<Translation> Own = translate(withFlags(Bare));
    if (!Own)
      return Own.takeError();
    if (!Own->Unknown.empty())
      return createStringError("neither nvcc nor Clang has the option '" +
                               Own->Unknown.front() +
                               "'; warplint's own "
                               "options go before '--'");
    return Error::success();
  }

  CompileCommand withFlags(CompileCommand Command) const {
    append_range(Command.CommandLine, Flags);
    return Command;
  }

  Job makeJob(const std::string &File, const CompileCommand &Command) const {
    Job J;
    J.File = File;
    J.Directory = Command.Directory;
    if (Error Failure = translate(withFlags(Command)).moveInto(J.Command))
      J.Problem = toString(std::move(Failure));
    return J;
  }

  /// With the command of the unit whose path is most like its own.
  Job inferJob(const std::string &File) const {
    const Job *Nearest = nullptr;
    ptrdiff_t Longest = 1;
    for (const Job &Unit : ArrayRef(Units).take_front(Commands.size()))
      if (const ptrdiff_t Common =
              mismatch(File, Unit.File).first - File.begin();
          Common > Longest) {
        Nearest = &Unit;
        Longest = Common;
      }
    Job J = Nearest ? *Nearest : makeJob(File, Bare);
    J.File = File;
    return J;
  }

  bool addUnitsAt(StringRef Path) {
    const size_t Before = Result.Jobs.size();
    copy_if(ArrayRef(Units).take_front(Commands.size()),
            std::back_inserter(Result.Jobs),
            [&](const Job &Unit) { return isBelow(Unit.File, Path); });
    return Result.Jobs.size() > Before;
  }

  Error addPath(const std::string &Given) {
    const std::string Path = canonicalPath(Given);
    if (!sys::fs::exists(Path))
      return createStringError("there is no file or folder '" + Given + "'");
    const bool InDatabase = addUnitsAt(Path);
    if (!sys::fs::is_directory(Path)) {
      if (!InDatabase)
        Loose[Path] = true;
      return Error::success();
    }
    Expected<Arguments> Sources = sourcesIn(Path);
    if (!Sources)
      return Sources.takeError();
    for (const std::string &File : *Sources)
      if (none_of(Units, [&](const Job &Unit) { return Unit.File == File; }))
        Loose.try_emplace(File, false);
    return Error::success();
  }

  /// Lints each loose file through the units that include it, or else alone.
  void addIncluded() {
    for (const auto &[File, Named] : Loose)
      if (Commands.empty() && !isHeader(File))
        Units.push_back(inferJob(File));
    // With no database, a header's units are looked for beside it.
    std::set<std::string> Folders;
    for (const auto &[File, Named] : Loose)
      if (Commands.empty() && Named && isHeader(File))
        Folders.insert(sys::path::parent_path(File).str());
    for (const std::string &Folder : Folders)
      for (const std::string &File :
           expectedToOptional(sourcesIn(Folder)).value_or(Arguments()))
        if (!isHeader(File) && !Loose.count(File))
          Units.push_back(inferJob(File));

    IncludeScanner Scanner;
    StringSet<> Included;
    std::vector<Job> Includers;
    for (Job Unit : Loose.empty() ? ArrayRef<Job>() : ArrayRef(Units)) {
      const StringSet<> Closure =
          Scanner.closure(Unit.File, Unit.Command.Flags, Unit.Directory);
      for (const StringRef File : Closure.keys())
        if (Loose.count(File.str()))
          Unit.OnlyFor.push_back(File.str());
      Included.insert_range(Unit.OnlyFor);
      if (!Unit.OnlyFor.empty() && !Loose.count(Unit.File))
        Includers.push_back(std::move(Unit));
    }

    for (const auto &[File, Named] : Loose) {
      if (Included.contains(File) ||
          (!Named && isHeader(File) && !mentionsAny(File, {"__global__"})))
        continue;
      if (Named || Commands.empty())
        Result.Jobs.push_back(inferJob(File));
      else
        Result.Unbuilt.push_back(File);
    }
    append_range(Result.Jobs, Includers);
  }

  const Request &Asked;
  const Arguments Flags;
  const CompileCommand Bare{canonicalPath("."), "", {"nvcc"}, ""};
  std::vector<CompileCommand> Commands;
  /// One for each of Commands, and then any others that may include a file.
  std::vector<Job> Units;
  /// Files asked for that have no command, and whether each was named itself.
  std::map<std::string, bool> Loose;
  Project Result;
};

} // namespace

Expected<Project> loadProject(const Request &Asked) {
  return Loader(Asked).run();
}

} // namespace warplint
