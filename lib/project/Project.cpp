#include "project/Project.h"
#include "project/Database.h"
#include "project/Includes.h"
#include "project/Inference.h"
#include "project/JobMaker.h"
#include "project/PythonKernels.h"
#include "project/SourceTree.h"
#include "support/Paths.h"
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

/// TensorFlow's operators end with ".cu.cc".
bool isUnit(StringRef Name) {
  return Name.ends_with(".cu") ||
         (sys::path::stem(Name).ends_with(".cu") &&
          is_contained({".cc", ".cpp", ".cxx"}, sys::path::extension(Name)));
}

/// Why the kernels in a file of this name are not linted unless a unit includes
/// it; "" if it should have none.
StringRef whyLeftOut(StringRef Name) {
  const StringRef Ending = sys::path::extension(Name);
  if (Ending == ".ipynb")
    return "warplint does not read notebooks";
  if (is_contained({".c", ".cc", ".cpp", ".cxx", ".c++", ".C"}, Ending))
    return "its name does not say that it is CUDA; name the file to lint it";
  if (is_contained({".in", ".j2", ".jinja", ".jinja2", ".template"}, Ending))
    return "it is a template for a source file";
  return "";
}

bool mayHoldKernels(StringRef Path) {
  return isUnit(Path) || Path.ends_with(".hip") ||
         (isPython(Path) ? mentionsAny(Path, PythonKernelWords)
                         : (isHeader(Path) || !whyLeftOut(Path).empty()) &&
                               mentionsAny(Path, {"__global__"}));
}

class Loader {
public:
  Loader(const Request &Asked, const Tracer &Tracing)
      : Asked(Asked), Tracing(Tracing), Maker(Asked) {}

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
      if (Error Failure = Maker.Settings.forFile(Unit.source()).takeError())
        return std::move(Failure);
    if (Result.Jobs.empty() && Result.Excluded.empty())
      return nothingToLint();

    std::set<std::pair<std::string, Arguments>> Seen;
    erase_if(Result.Jobs, [&](const Job &J) {
      return !Seen.emplace(J.source(), J.Command.Flags).second;
    });
    sort(Result.Jobs, [](const Job &A, const Job &B) {
      return std::tie(A.File, A.Link, A.Command.Flags) <
             std::tie(B.File, B.Link, B.Command.Flags);
    });
    const bool Whole = all_of(
        ArrayRef(Units).take_front(Commands.size()), [&](const Job &Unit) {
          return Seen.count({Unit.source(), Unit.Command.Flags}) ||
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
    const Arguments Flags = Asked.Flags.value_or(Arguments());
    for (const StringRef Flag : Flags)
      if (Flag.starts_with("\u2013") || Flag.starts_with("\u2014") ||
          Flag.starts_with("\u2212"))
        return createStringError("'" + Flag +
                                 "' does not start with a plain '-'");
    Expected<Translation> Own =
        translate(findCompiler({"nvcc"}, Flags), canonicalPath("."));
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
        Units.push_back(Maker.fromDatabase(Command.Filename, Command));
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
  Job jobFor(const std::string &File) {
    const CompileCommand *Nearest = nullptr;
    ptrdiff_t Longest = 1;
    for (const auto &[Command, Unit] : zip(Commands, Units))
      if (const ptrdiff_t Common =
              mismatch(File, Unit.File).first - File.begin();
          Common > Longest) {
        Nearest = &Command;
        Longest = Common;
      }
    return Nearest ? Maker.fromDatabase(File, *Nearest)
                   : Maker.withoutDatabase(File);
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
      if (isBelow(Unit.File, Path) || isBelow(Unit.source(), Path)) {
        Any = true;
        if (!leavesOut(Unit.File))
          Result.Jobs.push_back(Unit);
      }
    for (const auto &[File, Reason] : Foreign)
      if (isBelow(File, Path) && !Maker.Settings.excludes(File))
        Result.Foreign.try_emplace(File, Reason);
    return Any;
  }

  /// \p Path may be a link.
  void addFile(const std::string &Path, bool Named) {
    const std::string File = canonicalPath(Path);
    if (!Named && !isUnit(Path) && Maker.Settings.excludes(Path))
      return;
    if (leavesOut(File) || leavesOut(Path))
      return;
    if (StringRef(Path).ends_with(".hip")) {
      // A makefile may have that ending too.
      if (Named || mentionsAny(File, {"#include", "__global__"}))
        Result.Foreign.try_emplace(File, HipReason);
    } else if (StringRef(Path).ends_with(".ipynb")) {
      Result.Foreign.try_emplace(File, whyLeftOut(Path));
    } else if (isPython(Path)) {
      Result.Jobs.emplace_back().File = File;
    } else if (Named || Commands.empty() || !Foreign.count(File)) {
      Result.Foreign.erase(File);
      Loose[Path] |= Named;
    }
  }

  Error addPath(const std::string &Given) {
    const std::string Path = canonicalPath(Given);
    if (!sys::fs::exists(Path))
      return createStringError("there is no file or folder '" + Given + "'");
    const bool InDatabase = addUnitsAt(Path);
    if (!sys::fs::is_directory(Path)) {
      if (!InDatabase)
        addFile(linkPath(Given), true);
      return Error::success();
    }
    // A header with no kernel may still have the line of a finding.
    Expected<FolderContents> Found = filesIn(Path, [](StringRef Name) {
      return isHeader(Name) || mayHoldKernels(Name);
    });
    if (!Found)
      return Found.takeError();
    StringSet<> Known;
    for (const Job &Unit : Units)
      Known.insert(Unit.File);
    for (const std::string &File : Found->Files)
      if (!Known.contains(canonicalPath(File)))
        addFile(File, false);
    if (Commands.empty())
      for (const std::string &File : Maker.builtBelow(Path))
        addFile(File, true);
    for (const std::string &Link : Found->Links)
      if (!Maker.Settings.excludes(Link) && mayLeadTo(Link, mayHoldKernels))
        Result.Foreign.try_emplace(
            Link, "it is a link to a folder elsewhere; name it to lint that");
    return Error::success();
  }

  /// With no database, the units are the loose files, and those beside a header
  /// that was named.
  void addLooseUnits() {
    std::set<std::string> Paths, Folders;
    for (const auto &[Path, Named] : Loose)
      if (Named && isHeader(Path))
        Folders.insert(sys::path::parent_path(Path).str());
      else if (Named || isUnit(Path))
        Paths.insert(Path);
    for (const std::string &Folder : Folders)
      if (const auto Beside = expectedToOptional(filesIn(Folder, isUnit)))
        Paths.insert(Beside->Files.begin(), Beside->Files.end());
    for (const std::string &Path : Paths)
      Units.push_back(jobFor(Path));
    infer(Units);
  }

  void infer(MutableArrayRef<Job> Jobs) {
    inferFlags(to_vector(make_pointer_range(Jobs)), Maker.UsualRoots, Tracing);
  }

  /// A HIP source may be named like any other.
  bool leavesOutAsHip(const Job &Unit) {
    if (!Unit.Inferred || !Unit.Ninja.empty() ||
        none_of(Scanner.foreignIncludes(Unit), [](const auto &D) {
          return D.Certain && StringRef(D.Name).starts_with("hip/");
        }))
      return false;
    if (Loose.count(Unit.source()))
      Result.Foreign.try_emplace(Unit.File, HipReason);
    return true;
  }

  /// Lints each loose file through the units that include it, or else alone, or
  /// else says why not.
  void addIncluded() {
    if (Loose.empty())
      return;
    if (Commands.empty())
      addLooseUnits();
    StringSet<> Wanted, Mentioned, Included;
    for (const std::string &Path : make_first_range(Loose))
      Wanted.insert(canonicalPath(Path));

    // Only the preprocessor can tell, but a unit that names none is not asked.
    StringSet<> Own;
    std::vector<const Job *> Asking;
    std::vector<Job> Includers;
    for (const Job &Unit : Units) {
      const StringSet<> Closure = Scanner.closure(Unit);
      Mentioned.insert_range(Closure.keys());
      Own.insert(Unit.source());
      if (leavesOutAsHip(Unit))
        continue;
      if (any_of(Closure.keys(),
                 [&](StringRef File) { return Wanted.contains(File); }) ||
          any_of(Scanner.foreignIncludes(Unit),
                 [](const auto &D) { return D.Name.empty(); }))
        Asking.push_back(&Unit);
      else
        Includers.push_back(Unit);
    }
    StringMap<std::string> Canonical;
    for (const auto &[Unit, Seen] : zip(Asking, Tracing.run(Asking))) {
      std::set<std::string> Files;
      for (const Trace::Include &I : Seen.Includes)
        if (!I.Found.empty() && !I.ToSystem) {
          const auto [It, New] = Canonical.try_emplace(I.Found);
          if (New)
            It->second = canonicalPath(I.Found);
          if (Wanted.contains(It->second) && It->second != Unit->File)
            Files.insert(It->second);
        }
      Includers.emplace_back(*Unit).OnlyFor.assign(Files.begin(), Files.end());
    }
    // Of units that include each other, the one that includes most is linted.
    sort(Includers, [](const Job &A, const Job &B) {
      return std::pair(B.OnlyFor.size(), StringRef(A.source())) <
             std::pair(A.OnlyFor.size(), StringRef(B.source()));
    });
    for (Job &Unit : Includers) {
      const bool IsLoose = Loose.count(Unit.source());
      if (IsLoose ? Included.contains(Unit.File) : Unit.OnlyFor.empty())
        continue;
      Included.insert_range(Unit.OnlyFor);
      if (IsLoose)
        Unit.OnlyFor.clear();
      Result.Jobs.push_back(std::move(Unit));
    }

    std::vector<Job> Alone;
    for (const auto &[Path, Named] : Loose) {
      const std::string File = canonicalPath(Path);
      if (Included.contains(File) || Own.contains(Path) ||
          (!Named && !mayHoldKernels(Path)))
        continue;
      const StringRef Why =
          Named               ? ""
          : !Commands.empty() ? "the compile database does not build it; "
                                "name the file to lint it"
          : Mentioned.contains(File) ? "no unit includes it under these flags; "
                                       "name the file to lint it"
                                     : whyLeftOut(Path);
      if (Why.empty())
        Alone.push_back(jobFor(Path));
      else
        Result.Foreign.try_emplace(File, Why);
    }
    infer(Alone);
    copy_if(Alone, std::back_inserter(Result.Jobs),
            [&](const Job &Unit) { return !leavesOutAsHip(Unit); });
  }

  const Request &Asked;
  const Tracer &Tracing;
  JobMaker Maker;
  IncludeScanner Scanner;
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

Expected<Project> loadProject(const Request &Asked, const Tracer &Tracing) {
  return Loader(Asked, Tracing).run();
}

} // namespace warplint
