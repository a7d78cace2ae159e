#include "project/Recipes.h"
#include "project/Includes.h"
#include "project/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <map>

using namespace clang;

namespace warplint {
namespace {

constexpr unsigned MinSharing = 3;

llvm::StringSet<> namesIn(const Twine &Folder) {
  llvm::StringSet<> Names;
  std::error_code Failure;
  for (llvm::sys::fs::directory_iterator It(Folder, Failure), End;
       It != End && !Failure; It.increment(Failure))
    Names.insert(llvm::sys::path::filename(It->path()));
  return Names;
}

/// Whether \p Folder may hold a header that the prelude or a library includes.
bool shadowsSystem(StringRef Folder, const Toolkit &Cuda) {
  static std::map<std::pair<std::string, std::string>, bool> Known;
  const auto [It, New] = Known.try_emplace({Folder.str(), Cuda.Include});
  if (!New)
    return It->second;
  Arguments System = {Cuda.Include, Cuda.Include + "/cccl",
                      resourceFolder() + "/include",
                      dataPath("include/no-toolkit")};
  const llvm::StringSet<> Versions = namesIn("/usr/include/c++");
  for (const StringRef Version : Versions.keys())
    System.push_back(("/usr/include/c++/" + Version).str());
  const llvm::StringSet<> Names = namesIn(Folder);
  return It->second = llvm::any_of(Names.keys(), [&](StringRef Name) {
           // The system's other folders, such as GL, belong to other libraries.
           return llvm::is_contained(
                      {"asm", "asm-generic", "bits", "gnu", "linux", "sys"},
                      Name) ||
                  llvm::sys::fs::is_regular_file("/usr/include/" + Name) ||
                  llvm::any_of(System, [&](const std::string &Other) {
                    return llvm::sys::fs::exists(Other + "/" + Name);
                  });
         });
}

Recipe including(const Job &Unit, Arguments Flags, const Arguments &Headers) {
  for (const std::string &Header : Headers)
    llvm::append_values(Flags, "-include", Header);
  return {std::move(Flags), Unit.Command.Absolute ? "" : Unit.Directory, ""};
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

bool startsWithAny(StringRef Text, ArrayRef<StringRef> Starts) {
  return llvm::any_of(Starts,
                      [&](StringRef Start) { return Text.starts_with(Start); });
}

/// Whether \p Unit may set a macro that the toolkit's libraries respond to. The
/// C++ library's settings are fixed by the prelude.
bool mayConfigureToolkit(const Job &Unit, IncludeScanner &Scanner) {
  // What lies in another library's folder is not scanned.
  for (StringRef Flag : Unit.Command.Flags)
    if (Flag.consume_front("-isystem") &&
        !isBelow(canonicalPath(Flag, Unit.Directory),
                 Unit.Command.Cuda.Include))
      return true;
  llvm::StringSet<> Files =
      Scanner.closure(Unit.File, Unit.Command.Flags, Unit.Directory);
  Files.insert(Unit.File);
  return llvm::any_of(Files.keys(), [&](StringRef File) {
    return llvm::any_of(Scanner.macros(File), [](StringRef Macro) {
      return startsWithAny(Macro.ltrim('_'),
                           {"CCCL", "CG_", "CUB_", "CUDA", "LIBCUDACXX",
                            "NDEBUG", "NV", "THRUST"});
    });
  });
}

/// The large libraries that \p Unit includes, brought forward to its start: at
/// most one of C++'s and one of the toolkit's, so that many units agree.
std::vector<Recipe> libraries(const Job &Unit, IncludeScanner &Scanner) {
  const Arguments Flags = preludeFlags(Unit);
  // A header that the command forces in must stay ahead of them.
  if (!Unit.Command.Absolute || llvm::count(Flags, "-include") > 2)
    return {};
  const std::set<std::string> Names =
      Scanner.certainLibraries(Unit.File, Unit.Command.Flags, Unit.Directory);
  Arguments Standard;
  for (const char *Name : {"fstream", "iostream", "sstream", "string"})
    if (Standard.empty() && Names.count(Name))
      Standard = {Name};

  std::vector<Recipe> Result;
  if (Unit.Command.Cuda && !mayConfigureToolkit(Unit, Scanner))
    for (const StringRef Library :
         {"thrust/", "cub/", "cooperative_groups.h", "cuda/", "mma.h",
          "cuda_bf16.h", "cuda_fp16.h"})
      for (const std::string &Name : Names)
        if (StringRef(Name).starts_with(Library))
          Result.push_back(
              including(Unit, including(Unit, Flags, Standard).Flags, {Name}));
  if (!Standard.empty())
    Result.push_back(including(Unit, Flags, Standard));
  for (Recipe &R : Result)
    R.Reorders = true;
  return Result;
}

} // namespace

Arguments preludeFlags(const Job &Unit) {
  Arguments Flags = Unit.Command.Flags;
  // Any beyond the prelude's own two may need the search paths.
  if (!Unit.Command.Absolute || llvm::count(Flags, "-include") > 2 ||
      llvm::is_contained(Flags, "-imacros"))
    return Flags;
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
    if (Unit.Command.Cuda.holds(Real))
      llvm::erase(Needed, Plain);
    if (shadowsSystem(Real, Unit.Command.Cuda))
      Needed.push_back(Plain);
  }
  return Needed;
}

std::vector<std::vector<Recipe>> recipesFor(ArrayRef<const Job *> Units,
                                            const Overlay &Texts) {
  IncludeScanner Scanner(Texts);
  std::vector<std::vector<Recipe>> Result;
  std::map<Recipe, unsigned> Users;
  for (const Job *Unit : Units) {
    std::vector<Recipe> &Own = Result.emplace_back(ownHeaders(*Unit, Scanner));
    llvm::append_range(Own, libraries(*Unit, Scanner));
    for (const Recipe &R : Own)
      ++Users[R];
  }

  for (const auto &[Unit, Own] : llvm::zip(Units, Result)) {
    // A better recipe saves more for each unit, so it may have fewer of them.
    unsigned Enough = MinSharing;
    for (const Recipe &R : Own)
      Enough = std::max(Enough, Users[R] / 16);
    for (Recipe &R : Own)
      R.WorthBuilding = Users[R] >= Enough;
    Own.push_back(including(*Unit, preludeFlags(*Unit), {}));
    if (llvm::is_contained(Unit->Command.Flags, "-include-pch"))
      Own.clear();
  }
  return Result;
}

} // namespace warplint
