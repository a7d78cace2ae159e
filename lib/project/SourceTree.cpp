#include "project/SourceTree.h"
#include "project/Paths.h"
#include "project/ProjectFile.h"
#include "llvm/Support/Path.h"
#include <deque>
#include <set>

using namespace llvm;

namespace warplint {

/// The working directory may be a home folder, or the whole machine.
constexpr size_t MaxEntries = 500'000;

static bool isForeign(StringRef Folder) {
  const StringRef Name = sys::path::filename(Folder);
  return is_contained({"CMakeFiles", "site-packages", "dist-packages"}, Name) ||
         sys::fs::exists(Folder + "/pyvenv.cfg") ||
         sys::fs::exists(Folder + "/conda-meta");
}

/// Breadth first, and past folders that cannot be read, of which it names one.
static Error walk(StringRef Root, size_t Limit,
                  function_ref<void(const std::string &)> Visit) {
  std::string Trouble;
  size_t Count = 0;
  for (std::deque Pending{Root.str()}; !Pending.empty() && Count < Limit;
       Pending.pop_front()) {
    std::error_code Failure;
    for (sys::fs::directory_iterator It(Pending.front(), Failure, false), End;
         It != End && !Failure; It.increment(Failure), ++Count) {
      if (sys::path::filename(It->path()).starts_with("."))
        continue;
      if (It->type() != sys::fs::file_type::directory_file)
        Visit(It->path());
      else if (!isForeign(It->path()))
        Pending.push_back(It->path());
    }
    if (Failure)
      Trouble = "cannot list '" + Pending.front() + "': " + Failure.message();
  }
  return Trouble.empty() ? Error::success() : createStringError(Trouble);
}

Expected<Arguments> filesIn(StringRef Folder,
                            function_ref<bool(StringRef)> Wanted) {
  Arguments Found;
  if (Error Failure = walk(Folder, SIZE_MAX, [&](const std::string &Path) {
        if (Wanted(Path) && sys::fs::is_regular_file(Path))
          Found.push_back(canonicalPath(Path));
      }))
    return std::move(Failure);
  sort(Found);
  return Found;
}

std::string rootOf(StringRef File, const Arguments &Usual) {
  std::string Root = sys::path::parent_path(File).str();
  for (const std::string &Folder : foldersAbove(File)) {
    if (sys::fs::exists(Folder + "/" + ProjectFileName) ||
        sys::fs::exists(Folder + "/.git"))
      return Folder;
    if (Folder != "/" && is_contained(Usual, Folder))
      Root = Folder;
  }
  return Root;
}

SourceTree::SourceTree(StringRef Root) {
  consumeError(walk(Root, MaxEntries, [&](const std::string &Path) {
    ByName[sys::path::filename(Path)].push_back(Path);
  }));
}

Arguments SourceTree::foldersWith(StringRef Name, StringRef User) const {
  while (Name.consume_front("./"))
    continue;
  // Fewer steps up from the user come first.
  std::set<std::pair<ptrdiff_t, StringRef>> Ranked;
  const Arguments Named = ByName.lookup(sys::path::filename(Name));
  for (StringRef Folder : Named) {
    const StringRef Shared =
        Folder.take_front(mismatch(Folder, User).first - Folder.begin());
    if (Folder.consume_back(Name) && Folder.consume_back("/"))
      Ranked.emplace(-Shared.count('/'), Folder);
  }

  Arguments Folders;
  std::set<std::string> Texts;
  for (const auto &[Distance, Folder] : Ranked)
    if (Distance == Ranked.begin()->first)
      if (const auto Text = MemoryBuffer::getFile(Folder + "/" + Name);
          Text && Texts.insert((*Text)->getBuffer().str()).second)
        Folders.push_back(Folder.str());
  return Folders;
}

} // namespace warplint
