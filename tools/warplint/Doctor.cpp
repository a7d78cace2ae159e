// `warplint doctor`: what a run would use, and what is wrong with it.

#include "Config.h"
#include "driver/Loading.h"
#include "driver/Settings.h"
#include "engine/MissingHeaders.h"
#include "frontend/Cache.h"
#include "frontend/Parse.h"
#include "project/JobMaker.h"
#include "record/RecordFile.h"
#include "support/Paths.h"
#include "tools/warplint/Commands.h"
#include "tools/warplint/Summary.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Process.h"
#include <set>

using namespace llvm;

namespace warplint {
namespace {

class Doctor {
public:
  explicit Doctor(const Options &Given) : Given(Given) {}

  ExitStatus run() {
    show("warplint", WARPLINT_VERSION ", with LLVM " LLVM_VERSION_STRING);
    for (const std::string &Needed : {dataPath("include/nvcc_dialect.h"),
                                      resourceFolder() + "/include/stddef.h"})
      if (!sys::fs::exists(Needed))
        problem("'" + Needed +
                "' is missing; install warplint and Clang 22's headers again");

    Expected<Project> Loaded = loadProject(Given.Run);
    const ArrayRef<Job> Jobs =
        Loaded ? ArrayRef(Loaded->Jobs) : ArrayRef<Job>();
    examineToolkits(Jobs);
    if (Loaded) {
      examineDatabase(*Loaded);
      examineHeaders(Jobs);
    } else {
      const std::string Why = toString(Loaded.takeError());
      const bool Empty = StringRef(Why).starts_with("found no CUDA");
      show("database", Empty ? "none; " + Why : "unusable");
      if (!Empty)
        problem(Why);
    }
    examineLibrary(Jobs);
    examineSettings(Jobs);
    examineCache();
    return Healthy ? Clean : Trouble;
  }

private:
  void show(StringRef Topic, const Twine &Text) {
    if (Shown.insert(Text.str()).second)
      outs() << formatv("{0,-10} {1}\n", Topic.str() + ":",
                        printable(Text.str()));
  }

  void problem(const Twine &Text) {
    show("problem", Text);
    Healthy = false;
  }

  void examineToolkits(ArrayRef<Job> Jobs) {
    std::vector<Toolkit> Used;
    for (const Job &Unit : Jobs)
      if (Unit.Problem.empty() && !isPython(Unit.File))
        Used.push_back(Unit.Command.Cuda);
    if (Used.empty())
      Used.push_back(findToolkit());
    for (const Toolkit &Cuda : Used) {
      if (Cuda)
        show("toolkit", formatv("CUDA {0}.{1} in {2}, found by {3}", Cuda.Major,
                                Cuda.Minor, Cuda.Include, Cuda.FoundBy));
      if (const std::string Notice = toolkitNotice(Cuda); !Notice.empty())
        show("toolkit", Notice);
    }
  }

  void examineLibrary(ArrayRef<Job> Jobs) {
    const auto *First = find_if(
        Jobs, [](const Job &Unit) { return !Unit.Command.Flags.empty(); });
    const Arguments Folders =
        searchPath(First != Jobs.end()
                       ? *First
                       : JobMaker(Given.Run.Inputs).withoutDatabase("any.cu"));
    const auto Found = find_if(Folders, [](StringRef Folder) {
      return sys::fs::exists(Folder + "/type_traits");
    });
    if (Found != Folders.end())
      show("C++", *Found);
    else if (!Folders.empty())
      problem("the C++ library's headers were not found; " + CppLibraryAdvice);
  }

  void examineDatabase(const Project &Loaded) {
    show("database", (Loaded.Database.empty() ? "none" : Loaded.Database) +
                         "; " + counted(Loaded.Jobs.size(), "CUDA unit"));
    for (const Job &Unit : Loaded.Jobs) {
      if (!Unit.Problem.empty())
        problem(Unit.Problem);
      if (!sys::fs::exists(Unit.File))
        problem("'" + Unit.File +
                "' is in the database and does not exist; generate it, or the "
                "database again");
      for (const std::string &Flag : Unit.Command.Unknown)
        show("database", "option '" + Flag + "' is unknown, and ignored");
      if (!Unit.Ninja.empty())
        show("database", "commands from " + Unit.Ninja);
      for (const std::string &Flag : Unit.Guessed.Flags)
        show("inferred", Flag);
      for (const auto &[Name, Paths] : Unit.Guessed.Undecided)
        show("undecided", "'" + Name + "' may be " + join(Paths, " or "));
    }
    for (const std::string &Remark : Loaded.Remarks)
      problem(Remark);
    for (const auto &[File, Reason] : Loaded.Foreign)
      show("left out", (Twine(File) + ", as " + Reason).str());
  }

  void examineHeaders(ArrayRef<Job> Jobs) {
    std::vector<const Job *> Units;
    for (const Job &Unit : Jobs)
      if (!isPython(Unit.File))
        Units.push_back(&Unit);
    std::optional<Cache> Store = expectedToOptional(Cache::open());
    std::set<std::string> Missing;
    for (const Trace &Seen :
         Tracer{Store ? &*Store : nullptr, Given.Run.Limits}.run(Units))
      for (const Trace::Include &I : Seen.Includes)
        if (I.Found.empty() && Missing.insert(I.Name).second)
          show("missing", "header '" + I.Name + "', which " +
                              canonicalPath(I.From) + " includes");
  }

  void examineSettings(ArrayRef<Job> Jobs) {
    Settings All(Given.Run);
    Arguments Files;
    for (const Job &Unit : Jobs)
      Files.push_back(Unit.File);
    if (Files.empty())
      Files.push_back(canonicalPath("any.cu"));
    for (const std::string &File : Files)
      if (Expected<const Settings::Chosen &> Own = All.forFile(File))
        show("settings", Own->Sources.empty() ? "the defaults; no .clang-tidy"
                                              : join(Own->Sources, ", then "));
      else
        problem(toString(Own.takeError()));

    ProjectFiles Projects;
    for (const std::string &File : Files)
      if (Expected<const ProjectFile &> Own = Projects.forFile(File); !Own) {
        problem(toString(Own.takeError()));
      } else if (!Own->Path.empty()) {
        show("project", Own->Path);
        if (!Own->Flags.empty())
          show("flags", join(Own->Flags, " "));
        if (!Own->Exclude.empty())
          show("excluded", join(Own->Exclude, ", "));
        if (Own->Launches.empty())
          continue;
        if (Error Failure = loadRecord(Own->Launches).takeError())
          problem(toString(std::move(Failure)));
        else
          show("launches", Own->Launches);
      }
  }

  void examineCache() {
    uint64_t Bytes = 0;
    std::error_code Failure;
    for (sys::fs::directory_iterator It(Cache::defaultFolder(), Failure), End;
         It != End && !Failure; It.increment(Failure))
      if (const auto Status = It->status())
        Bytes += Status->getSize();
    show("cache",
         formatv("{0}, holding {1} MiB", Cache::defaultFolder(), Bytes >> 20));
    if (Expected<Cache> Opened = Cache::open(); !Opened)
      problem(toString(Opened.takeError()) + "; runs will be slower");
  }

  const Options &Given;
  std::set<std::string> Shown;
  bool Healthy = true;
};

} // namespace

Expected<ExitStatus> runDoctor(const Options &Given) {
  return Doctor(Given).run();
}

} // namespace warplint
