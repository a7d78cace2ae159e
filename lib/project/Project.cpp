#include "project/Project.h"
#include "project/Database.h"
#include "project/JobMaker.h"
#include "project/Paths.h"
#include "project/PythonKernels.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <set>

using namespace llvm;

namespace warplint {
namespace {

Expected<std::string> findDatabase(const Request &Asked) {
  if (!Asked.BuildPath.empty()) {
    const std::string Path = sys::fs::is_directory(Asked.BuildPath)
                                 ? absolutePath(DatabaseName, Asked.BuildPath)
                                 : Asked.BuildPath;
    if (const std::string Ninja = absolutePath(NinjaName, Asked.BuildPath);
        !sys::fs::exists(Path) && sys::fs::exists(Ninja))
      return canonicalPath(Ninja);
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

bool isSource(StringRef Name) {
  return Name.ends_with(".cu") || isHeader(Name);
}

class Loader {
public:
  explicit Loader(const Request &Asked) : Asked(Asked), Maker(Asked) {}

  Expected<Project> run() {
    if (Error Failure = checkFlags())
      return std::move(Failure);
    if (Error Failure = findDatabase(Asked).moveInto(Result.Database))
      return std::move(Failure);
    if (Error Failure = readCommands())
      return std::move(Failure);

    if (Asked.Paths.empty() && !Result.Database.empty())
      addUnitsAt("/");
    else
      for (const std::string &Path :
           Asked.Paths.empty() ? Arguments{"."} : Asked.Paths)
        if (Error Failure = addPath(Path))
          return std::move(Failure);
    addIncluded();
    for (const Job &Unit : Result.Jobs)
      if (Error Failure = Maker.Settings.forFile(Unit.File).takeError())
        return std::move(Failure);
    if (Result.Jobs.empty() && Result.Excluded.empty())
      return nothingToLint();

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
          return Seen.count({Unit.File, Unit.Command.Flags}) ||
                 Result.Excluded.count(Unit.File);
        });
    for (Job &J : Result.Jobs)
      J.AmongAll = Whole || !J.OnlyFor.empty();
    Result.AllUnits = std::move(Units);
    Result.Remarks = std::move(Maker.Remarks);
    return std::move(Result);
  }

private:
  Error checkFlags() {
    CompileCommand Bare{canonicalPath("."), "", {"nvcc"}, ""};
    append_range(Bare.CommandLine, Asked.Flags.value_or(Arguments()));
    Expected<Translation> Own = translate(Bare);
    if (!Own)
      return Own.takeError();
    if (!Own->Unknown.empty())
      return createStringError("neither nvcc nor Clang has the option '" +
                               Own->Unknown.front() +
                               "'; warplint's own "
                               "options go before '--'");
    return Error::success();
  }

  Error nothingToLint() const {
    if (!Result.Foreign.empty()) {
      const auto &[File, Reason] = *Result.Foreign.begin();
      return createStringError("found no CUDA to lint; '" + File +
                               "' is left out, as " + Reason);
    }
    return createStringError(
        Result.Database.empty()
            ? "found no CUDA files; name some, or a compile database with -p"
            : "the compile database '" + Result.Database +
                  "' has no CUDA "
                  "unit to lint; name a file, or another database with -p");
  }

  Error readCommands() {
    std::vector<CompileCommand> All;
    if (!Result.Database.empty())
      if (Error Failure = readDatabase(Result.Database).moveInto(All))
        return Failure;
    for (CompileCommand &Command : All) {
      const std::string File =
          canonicalPath(Command.Filename, Command.Directory);
      if (compilesCuda(Command)) {
        Units.push_back(Maker.fromDatabase(File, Command));
        Commands.push_back(std::move(Command));
      } else if (const StringRef Why = whyNotLinted(Command); !Why.empty()) {
        Foreign.try_emplace(File, Why);
      }
    }
    // A build may compile one file for several kinds of GPU.
    for (const Job &Unit : Units)
      Foreign.erase(Unit.File);
    return Error::success();
  }

  /// With the command of the unit whose path is most like its own.
  Job inferJob(const std::string &File) {
    const CompileCommand *Nearest = nullptr;
    ptrdiff_t Longest = 1;
    for (const auto &[Command, Unit] : zip(Commands, Units))
      if (const ptrdiff_t Common =
              mismatch(File, Unit.File).first - File.begin();
          Common > Longest) {
        Nearest = &Command;
        Longest = Common;
      }
    if (Nearest)
      return Maker.fromDatabase(File, *Nearest);
    const auto [It, New] = Inferred.try_emplace(File);
    return New ? It->second = Maker.inferred(File) : It->second;
  }

  bool leavesOut(const std::string &File) {
    const bool Excluded = Maker.Settings.excludes(File);
    if (Excluded)
      Result.Excluded.insert(File);
    return Excluded;
  }

  /// Whether the database builds anything there.
  bool addUnitsAt(StringRef Path) {
    bool Any = false;
    for (const Job &Unit : ArrayRef(Units).take_front(Commands.size()))
      if (isBelow(Unit.File, Path)) {
        Any = true;
        if (!leavesOut(Unit.File))
          Result.Jobs.push_back(Unit);
      }
    for (const auto &[File, Reason] : Foreign)
      if (isBelow(File, Path) && !Maker.Settings.excludes(File))
        Result.Foreign.try_emplace(File, Reason);
    return Any;
  }

  void addFile(const std::string &File, bool Named) {
    if (!Named &&
        (isPython(File) ? !mentionsAny(File, PythonKernelWords)
                        : isHeader(File) && Maker.Settings.excludes(File)))
      return;
    if (leavesOut(File))
      return;
    if (StringRef(File).ends_with(".hip")) {
      // A makefile may have that ending too.
      if (Named || mentionsAny(File, {"#include", "__global__"}))
        Result.Foreign.try_emplace(File, HipReason);
    } else if (isPython(File)) {
      Result.Jobs.emplace_back().File = File;
    } else if (Named || Commands.empty() || !Foreign.count(File)) {
      Result.Foreign.erase(File);
      Loose[File] |= Named;
    }
  }

  Error addPath(const std::string &Given) {
    const std::string Path = canonicalPath(Given);
    if (!sys::fs::exists(Path))
      return createStringError("there is no file or folder '" + Given + "'");
    const bool InDatabase = addUnitsAt(Path);
    if (!sys::fs::is_directory(Path)) {
      if (!InDatabase)
        addFile(Path, true);
      return Error::success();
    }
    Expected<Arguments> Sources = filesIn(Path, [](StringRef Name) {
      return isSource(Name) || isPython(Name) || Name.ends_with(".hip");
    });
    if (!Sources)
      return Sources.takeError();
    if (Commands.empty())
      append_range(*Sources, Maker.builtBelow(Path));
    for (const std::string &File : *Sources)
      if (none_of(Units, [&](const Job &Unit) { return Unit.File == File; }))
        addFile(File, false);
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
           expectedToOptional(filesIn(Folder, isSource)).value_or(Arguments()))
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
  JobMaker Maker;
  std::map<std::string, Job> Inferred;
  /// The database's files with GPU code that is not CUDA, and why.
  std::map<std::string, std::string> Foreign;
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
