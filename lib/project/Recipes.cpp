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
    const auto Own = llvm::find_if(All[N], std::mem_fn(&Recipe::WorthBuilding));
    if (!Plans || Own == All[N].end())
      continue;
    Arguments Wider = userFolders(Unit.Command.Flags, Unit.Directory);
    llvm::append_range(Wider, Folders);
    User.Otherwise = Scanner.closureIn(Own->Header, Wider, false);
    User.OtherwiseLikely = Scanner.closureIn(Own->Header, Wider, true);
  }
  if (Plans)
    chooseLibraries(Users, Folders, Scanner);

  for (const auto &[N, User] : llvm::zip(Members, Users)) {
    // A run after an edit has too few units to choose again.
    const std::string Key =
        Store.key({"libraries", Units[N]->File, llvm::join(Flags, "\n"),
                   llvm::join(User.Names, "\n")});
    const bool Worth = !User.Chosen.empty();
    if (Worth)
      Store.store(Key, {"", llvm::join(User.Chosen, "\n")});
    else if (const auto Earlier = Store.find(Key))
      for (const StringRef Name : llvm::split(Earlier->Payload, '\n'))
        User.Chosen.push_back(Name.str());
    if (User.Chosen.empty())
      continue;
    Recipe R = including(*Units[N], Flags, User.Chosen);
    R.Early = User.Chosen;
    R.WorthBuilding = Worth;
    All[N].insert(All[N].begin(), std::move(R));
  }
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

  for (std::vector<Recipe> &Own : Result) {
    // A better recipe saves more for each unit, so it may have fewer of them.
    unsigned Enough = MinSharing;
    for (const Recipe &R : Own)
      Enough = std::max(Enough, Users[R] / 16);
    for (Recipe &R : Own)
      R.WorthBuilding = Users[R] >= Enough;
  }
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
