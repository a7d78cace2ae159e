#include "project/Recipes.h"
#include "project/Includes.h"
#include "project/Parse.h"
#include "project/Paths.h"
#include "project/SharedLibraries.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <map>

using namespace clang;

namespace warplint {
namespace {

constexpr unsigned MinSharing = 3;

/// Whether \p Folder may hold a header that one of \p System has too.
bool shadows(StringRef Folder, const Arguments &System) {
  static std::map<std::pair<std::string, Arguments>, bool> Known;
  const auto [It, New] = Known.try_emplace({Folder.str(), System});
  if (New)
    It->second = llvm::any_of(entriesOf(Folder), [&](StringRef Path) {
      const StringRef Name = llvm::sys::path::filename(Path);
      // The system's other folders, such as GL, belong to other libraries.
      return llvm::is_contained(
                 {"asm", "asm-generic", "bits", "gnu", "linux", "sys"}, Name) ||
             llvm::sys::fs::is_regular_file("/usr/include/" + Name) ||
             llvm::any_of(System, [&](const std::string &Other) {
               return llvm::sys::fs::exists(Other + "/" + Name);
             });
    });
  return It->second;
}

/// Without the search paths that cannot bear on the prelude. With \p Libraries,
/// those that bear on a system header are kept too.
Arguments sharedFlags(const Job &Unit, bool Libraries) {
  const Arguments &Flags = Unit.Command.Flags;
  const Toolkit &Cuda = Unit.Command.Cuda;
  // Any beyond the prelude's own two may need the search paths.
  if (!Unit.Command.Absolute || llvm::count(Flags, "-include") > 2 ||
      llvm::is_contained(Flags, "-imacros"))
    return Flags;
  static const Arguments Standard = entriesOf("/usr/include/c++");
  Arguments System = {Cuda.Include, resourceFolder() + "/include",
                      dataPath("include/no-toolkit")};
  llvm::append_range(System,
                     llvm::concat<const std::string>(Cuda.Parts, Standard));
  for (StringRef Flag : Flags)
    if (Libraries && Flag.consume_front("-isystem"))
      System.push_back(Flag.str());

  Arguments Needed;
  for (const StringRef Flag : Flags) {
    StringRef Folder = Flag;
    if (!Folder.consume_front("-I") && !Folder.consume_front("-isystem")) {
      Needed.push_back(Flag.str());
      continue;
    }
    // Each unit may spell a common folder in its own way.
    const std::string Real = canonicalPath(Folder);
    const std::string Plain = Flag.drop_back(Folder.size()).str() + Real;
    // Build systems often name the toolkit's folders, which end every command.
    if (Cuda.holds(Real))
      llvm::erase(Needed, Plain);
    if (shadows(Real, System))
      Needed.push_back(Plain);
  }
  return Needed;
}

Recipe including(const Job &Unit, Arguments Flags, const Arguments &Headers) {
  for (const std::string &Header : Headers)
    llvm::append_values(Flags, "-include", Header);
  return {
      std::move(Flags), Unit.Command.Absolute ? "" : Unit.Directory, "", {}};
}

/// The guarded headers of the user's that \p Unit starts with, outermost first.
std::vector<Recipe> ownHeaders(const Job &Unit, IncludeScanner &Scanner) {
  const Arguments &Flags = Unit.Command.Flags;
  const Arguments Chain =
      Scanner.leadingHeaders(Unit.File, Flags, Unit.Directory);
  std::vector<Recipe> Result;
  for (const auto &[I, Header] : llvm::enumerate(Chain)) {
    if (!Scanner.isGuarded(Header))
      continue;
    // In a cycle, the header that is entered first matters.
    const llvm::StringSet<> Inner =
        I ? Scanner.closure(Header, Flags, Unit.Directory)
          : llvm::StringSet<>();
    if (llvm::none_of(ArrayRef(Chain).take_front(I),
                      [&](StringRef Outer) { return Inner.contains(Outer); }))
      Result.emplace_back(including(Unit, Flags, {Header})).Header = Header;
  }
  return Result;
}

/// Puts a recipe for each of \p Layers before \p Own, the last one first.
void addLayers(ArrayRef<Arguments> Layers, const Job &Unit, Arguments Flags,
               IncludeScanner &Scanner, std::vector<Recipe> &Own) {
  const Arguments Folders = userFolders(Unit.Command.Flags, Unit.Directory);
  Arguments Headers;
  for (const Arguments &Layer : Layers) {
    llvm::append_range(Headers, Layer);
    // A vendored library is read with all of the unit's folders.
    if (llvm::any_of(Layer, [&](const std::string &Name) {
          return !Scanner.resolve("<" + Name, "", Folders).empty();
        }))
      Flags = Unit.Command.Flags;
    Own.insert(Own.begin(), including(Unit, Flags, Headers))->Early = Layer;
  }
}

/// A run after an edit has fewer units, and would choose other layers than
/// those that are in the cache. So a unit keeps its first choice.
void keepChoice(LibraryUser &User, const Job &Unit, const Arguments &Flags,
                Cache &Store) {
  const std::string Key = Store.key(
      {"libraries", Unit.File, llvm::join(Flags, "\n"),
       llvm::join(User.Names, "\n"), llvm::join(User.Vendored, "\n")});
  if (const auto Earlier = Store.find(Key)) {
    User.Layers.clear();
    for (const StringRef Row : llvm::split(Earlier->Payload, '\n')) {
      const auto Names = llvm::split(Row, '\t');
      User.Layers.emplace_back(Names.begin(), Names.end());
    }
  } else if (!User.Layers.empty()) {
    auto Row = [](const Arguments &Layer) { return llvm::join(Layer, "\t"); };
    Store.store(Key, {"", llvm::join(llvm::map_range(User.Layers, Row), "\n")});
  }
}

/// Puts first, for each of \p Members, the libraries that it should share with
/// others. They have \p Flags in common.
void addLibraries(const Arguments &Flags, ArrayRef<size_t> Members,
                  ArrayRef<const Job *> Units,
                  MutableArrayRef<std::vector<Recipe>> All,
                  IncludeScanner &Scanner, Cache &Store) {
  const bool Plans = Members.size() >= MinSharing;
  Job Common = *Units[Members.front()];
  Common.Command.Flags = Flags;
  const Arguments Folders = Plans ? searchPath(Common) : Arguments();
  std::vector<LibraryUser> Users;
  for (const size_t N : Members) {
    const Job &Unit = *Units[N];
    LibraryUser &User = Users.emplace_back();
    User.Names =
        Scanner.likelyLibraries(Unit.File, Unit.Command.Flags, Unit.Directory);
    User.Vendored =
        Scanner.likelyVendored(Unit.File, Unit.Command.Flags, Unit.Directory);
    User.Folders = userFolders(Unit.Command.Flags, Unit.Directory);
    llvm::append_range(User.Folders, Folders);
    const auto Own = llvm::find_if(All[N], std::mem_fn(&Recipe::WorthBuilding));
    if (!Plans || Own == All[N].end())
      continue;
    User.Otherwise = Scanner.closureIn(Own->Header, User.Folders, false);
    User.OtherwiseLikely = Scanner.closureIn(Own->Header, User.Folders, true);
  }
  if (Plans)
    chooseLibraries(Users, Folders, Scanner);

  std::map<Recipe, unsigned> Sharing;
  for (const auto &[N, User] : llvm::zip(Members, Users)) {
    keepChoice(User, *Units[N], Flags, Store);
    addLayers(User.Layers, *Units[N], Flags, Scanner, All[N]);
    for (const Recipe &R : All[N])
      ++Sharing[R];
  }
  for (const size_t N : Members)
    for (Recipe &R : All[N])
      if (!R.Early.empty())
        R.WorthBuilding = Plans && Sharing[R] > 1;
}

} // namespace

Arguments preludeFlags(const Job &Unit) { return sharedFlags(Unit, false); }

Arguments libraryFlags(const Job &Unit) { return sharedFlags(Unit, true); }

std::vector<std::vector<Recipe>> recipesFor(ArrayRef<const Job *> Units,
                                            Cache &Store) {
  IncludeScanner Scanner(Store.overlay());
  std::vector<std::vector<Recipe>> Result;
  std::map<Recipe, unsigned> Users;
  std::map<Arguments, std::vector<size_t>> Groups;
  for (const auto &[N, Unit] : llvm::enumerate(Units)) {
    for (const Recipe &R : Result.emplace_back(ownHeaders(*Unit, Scanner)))
      ++Users[R];
    // A header that the command forces in must stay ahead of any library.
    if (Unit->Command.Absolute &&
        llvm::count(Unit->Command.Flags, "-include") <= 2)
      Groups[libraryFlags(*Unit)].push_back(N);
  }

  for (std::vector<Recipe> &Own : Result)
    for (Recipe &R : Own)
      R.WorthBuilding = Users[R] >= MinSharing;
  for (const auto &[Flags, Members] : Groups)
    addLibraries(Flags, Members, Units, Result, Scanner, Store);
  for (const auto &[Unit, Own] : llvm::zip(Units, Result)) {
    Own.push_back(including(*Unit, preludeFlags(*Unit), {}));
    if (llvm::is_contained(Unit->Command.Flags, "-include-pch"))
      Own.clear();
  }
  return Result;
}

} // namespace warplint
