#include "project/Inference.h"
#include "frontend/Parse.h"
#include "project/Includes.h"
#include "project/Packages.h"
#include "project/SourceTree.h"
#include "support/Paths.h"
#include "target/Gpu.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace warplint {
namespace {

/// Each reaches one library deeper. Only guesses that undo each other take all.
constexpr unsigned MaxRounds = 16;

constexpr llvm::StringLiteral SystemFolder = "/usr/include";

/// The folder that a guessed flag names, if any.
StringRef folderIn(StringRef Flag) {
  return Flag.starts_with("--") || !isFolderFlag(Flag)
             ? ""
             : Flag.substr(Flag.find('/'));
}

/// The first of \p Folders that has \p Name, or "".
StringRef holderOf(const Twine &Name, const Arguments &Folders) {
  const auto It = find_if(Folders, [&](StringRef Folder) {
    return sys::fs::exists(Folder + "/" + Name);
  });
  return It == Folders.end() ? StringRef() : *It;
}

/// Whether \p Path, the search path of \p Unit, lacks the header that is meant.
bool lacks(const Arguments &Path, const Job &Unit, StringRef Name,
           bool Quoted) {
  const StringRef Holder = Name.empty() ? "" : holderOf(Name, Path);
  if (Holder != SystemFolder)
    return Holder.empty();
  // The system has names such as "error.h" too. One of C's own, which C++ has
  // as <cstdio>, is meant even in quotes, and so is one of the toolkit's.
  return Quoted && holderOf("c" + sys::path::stem(Name), Path).empty() &&
         !(Unit.Command.Cuda.Include == SystemFolder && Name.starts_with("cu"));
}

/// What a folder of the project would hide, if it were searched first.
struct Hidden {
  bool System = false, Toolkit = false;
};

/// The search path without guesses, which units with the same flags share.
struct SearchPath {
  Arguments Folders;
  /// By the project's root, and a folder.
  std::map<std::pair<std::string, std::string>, Hidden> Hides;
};

/// Makes the guesses for one trace of one unit.
class Guesser {
public:
  Guesser(const Job &Unit, SearchPath &Path, StringRef Root,
          function_ref<const SourceTree &()> Tree, IncludeScanner &Scanner)
      : Unit(Unit), Path(Path), Root(Root), Tree(Tree), Scanner(Scanner) {}

  Guesses run(const Trace &Seen) {
    for (const Trace::Include &Wanted : Seen.Includes)
      if (!Wanted.FromSystem &&
          (Wanted.Found.empty() ||
           (!Wanted.Folder.empty() &&
            lacks(Path.Folders, Unit, Wanted.Name, Wanted.Quoted))))
        guessFor(Wanted);
    // A command from Ninja has its macros already.
    if (!Unit.Ninja.empty())
      erase_if(Made.Flags, std::not_fn(isFolderFlag));
    return std::move(Made);
  }

private:
  void guessFor(const Trace::Include &Wanted) {
    if (!holderOf(Wanted.Name, Packages).empty() ||
        (isTorchHeader(Wanted.Name) && addPackage(Wanted.Name)))
      return;
    const Arguments Folders = Tree().foldersWith(
        Wanted.Name, isBelow(Wanted.From, Root) ? Wanted.From : Unit.home());
    if (Folders.empty())
      addPackage(Wanted.Name);
    else if (Folders.size() > 1)
      for (const std::string &Folder : Folders)
        if (Arguments &Named = Made.Undecided[Wanted.Name];
            !is_contained(Named, Folder + "/" + Wanted.Name))
          Named.push_back(Folder + "/" + Wanted.Name);
    if (Folders.size() != 1)
      return;
    addFolder(Folders.front(), Wanted);
    if (Wanted.Found.empty())
      lookAhead(absolutePath(Wanted.Name, Folders.front()));
  }

  /// Saves a round: the next trace will enter \p Header, and so reach each of
  /// its includes that is under no `#if`.
  void lookAhead(const std::string &Header) {
    if (!Entered.insert(canonicalPath(Header)).second)
      return;
    for (const IncludeScanner::Directive &D : Scanner.scan(Header)) {
      if (!D.Certain || D.Name.empty())
        continue;
      if (const std::string Beside =
              absolutePath(D.Name, sys::path::parent_path(Header));
          D.Quoted && sys::fs::is_regular_file(Beside))
        lookAhead(Beside);
      else if (lacks(Path.Folders, Unit, D.Name, D.Quoted))
        guessFor({D.Name, Header, "", "", D.Quoted});
    }
  }

  bool addPackage(StringRef Header) {
    bool Any = false;
    for (const std::string &Flag : packageFlags(Header, Unit.home(), Root)) {
      // NVIDIA's headers do not go with the stand-in for a toolkit.
      if (!Unit.Command.Cuda && StringRef(Flag).starts_with("-idirafter"))
        continue;
      Any = true;
      add(Flag);
      if (!folderIn(Flag).empty())
        Packages.push_back(folderIn(Flag).str());
    }
    return Any;
  }

  void add(const std::string &Flag) {
    if (!is_contained(Made.Flags, Flag))
      Made.Flags.push_back(Flag);
  }

  /// A folder of stand-ins for another platform must not hide the real headers.
  void addFolder(const std::string &Folder, const Trace::Include &Wanted) {
    const auto [It, New] = Path.Hides.try_emplace({Root.str(), Folder});
    if (New)
      It->second = hiddenBy(Folder);
    if (!It->second.System)
      return addInOrder("-I" + Folder, Wanted.Name);
    if (Wanted.Quoted && !It->second.Toolkit)
      return addInOrder("-iquote" + Folder, Wanted.Name);
    // It is searched last, and what it holds is still the user's.
    addInOrder("-idirafter" + Folder, Wanted.Name);
    add("--no-system-header-prefix=" + Wanted.Name);
  }

  Hidden hiddenBy(const std::string &Folder) const {
    Hidden Result;
    for (const std::string &Entry : entriesOf(Folder))
      if (const StringRef Other =
              holderOf(sys::path::filename(Entry), Path.Folders);
          !Other.empty() && hides(Entry, Other)) {
        Result.System = true;
        Result.Toolkit |= Unit.Command.Cuda.holds(Other) ||
                          isBelow(Other, resourceFolder()) ||
                          isBelow(Other, dataPath("."));
      }
    return Result;
  }

  /// Whether \p Entry, or a file below it, is also in \p Other.
  bool hides(const std::string &Entry, StringRef Other) const {
    const std::string Twin = absolutePath(sys::path::filename(Entry), Other);
    if (!sys::fs::exists(Twin) ||
        (isBelow(Other, Root) && !Unit.Command.Cuda.holds(Other)))
      return false;
    if (!sys::fs::is_directory(Entry))
      return !sys::fs::is_directory(Twin);
    return any_of(entriesOf(Entry),
                  [&](const std::string &Inner) { return hides(Inner, Twin); });
  }

  /// Ahead of any folder that has another \p Name, unless the folder would then
  /// hide a header that was found earlier.
  void addInOrder(const std::string &Flag, const std::string &Name) {
    Arguments &Flags = Made.Flags;
    add(Flag);
    auto Has = [](StringRef Other, StringRef Header) {
      return !folderIn(Other).empty() &&
             sys::fs::exists(folderIn(Other) + "/" + Header);
    };
    const auto Own = find(Flags, Flag);
    const auto First = std::find_if(
        Flags.begin(), Own, [&](StringRef Other) { return Has(Other, Name); });
    if (none_of(Chosen, [&](const auto &Earlier) {
          return is_contained(make_range(First, Own), Earlier.second) &&
                 Has(Flag, Earlier.first);
        }))
      std::rotate(First, Own, Own + 1);
    Chosen.emplace(Name, Flag);
  }

  const Job &Unit;
  SearchPath &Path;
  const StringRef Root;
  const function_ref<const SourceTree &()> Tree;
  IncludeScanner &Scanner;
  StringSet<> Entered;
  Guesses Made;
  Arguments Packages;
  /// By a header's name, the flag of the project's folder that has it.
  std::map<std::string, std::string> Chosen;
};

} // namespace

void inferFlags(ArrayRef<Job *> Units, const Arguments &UsualRoots,
                const Tracer &Tracing) {
  std::map<std::string, SourceTree> Trees;
  std::map<Arguments, SearchPath> Paths;
  DenseMap<const Job *, SearchPath *> PathOf;
  IncludeScanner Scanner;
  std::vector<Job *> Unsettled;
  for (Job *Unit : Units)
    if (Unit->Inferred && Unit->Problem.empty()) {
      const auto [It, New] = Paths.try_emplace(Unit->Command.Flags);
      if (New)
        It->second.Folders = searchPath(*Unit);
      PathOf[Unit] = &It->second;
      if (any_of(Scanner.foreignIncludes(*Unit), [&](const auto &D) {
            return lacks(PathOf[Unit]->Folders, *Unit, D.Name, D.Quoted);
          }))
        Unsettled.push_back(Unit);
    }

  for (unsigned Round = 0; Round < MaxRounds && !Unsettled.empty(); ++Round) {
    const std::vector<Job *> Traced = std::exchange(Unsettled, {});
    for (const auto &[Unit, Seen] : zip(Traced, Tracing.run(Traced))) {
      const std::string Root = rootOf(Unit->home(), UsualRoots);
      auto Tree = [&]() -> const SourceTree & {
        return Trees.try_emplace(Root, Root).first->second;
      };
      const Guesses Before = std::exchange(
          Unit->Guessed,
          Guesser(*Unit, *PathOf[Unit], Root, Tree, Scanner).run(Seen));
      if (Before.Flags == Unit->Guessed.Flags)
        continue;
      Unit->translate();
      Unsettled.push_back(Unit);
    }
  }
}

bool guessAgain(Doubt About, Job &Unit) {
  Arguments &Flags = Unit.Guessed.Flags;
  const size_t Before = Flags.size();
  if (About != Doubt::Architecture)
    erase_if(Flags, [&](StringRef Flag) {
      return Flag.starts_with(About == Doubt::Standard ? "-std="
                                                       : "-D__CUDA_NO_");
    });
  // The older ones stay, as edits must suit them.
  else if (count_if(Flags, isGencodeFlag) > 1)
    erase(Flags, architectureFlag(std::to_string(referenceGpu().Architecture)));
  // nvcc's default is an old one, which lacks clusters and much else.
  else if (Unit.Inferred && Unit.Ninja.empty() &&
           !Unit.Command.NamesArchitecture)
    Flags.push_back("-arch=sm_" + std::to_string(referenceGpu().Architecture));
  if (Flags.size() == Before)
    return false;
  Unit.translate();
  return true;
}

} // namespace warplint
