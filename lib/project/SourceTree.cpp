#include "project/SourceTree.h"
#include "project/ProjectFile.h"
#include "support/Paths.h"
#include "llvm/Support/Path.h"
#include <deque>
#include <set>

using namespace llvm;

namespace warplint {

/// The working directory may be a home folder, or the whole machine.
constexpr size_t MaxEntries = 500'000;

/// A link may lead to a data set. One that has more may have CUDA files too.
constexpr size_t MaxLinkedEntries = 20'000;

static bool isForeign(StringRef Folder) {
  const StringRef Name = sys::path::filename(Folder);
  return is_contained({"CMakeFiles", "site-packages", "dist-packages"}, Name) ||
         sys::fs::exists(Folder + "/pyvenv.cfg") ||
         sys::fs::exists(Folder + "/conda-meta");
}

static bool isLinkToFolder(const sys::fs::directory_entry &Entry) {
  return Entry.type() == sys::fs::file_type::symlink_file &&
         sys::fs::is_directory(Entry.path()) && !isForeign(Entry.path());
}

/// Breadth first, and past folders that cannot be read, of which it names one.
static Error walk(StringRef Root, size_t Limit,
                  function_ref<void(const sys::fs::directory_entry &)> Visit) {
  std::string Trouble;
  size_t Count = 0;
  for (std::deque Pending{Root.str()}; !Pending.empty() && Count < Limit;
       Pending.pop_front()) {
    std::error_code Failure;
    for (sys::fs::directory_iterator It(Pending.front(), Failure, false), End;
         It != End && !Failure; It.increment(Failure), ++Count) {
      const bool IsFolder = It->type() == sys::fs::file_type::directory_file;
      if (sys::path::filename(It->path()).starts_with(".") ||
          (IsFolder && isForeign(It->path())))
        continue;
      Visit(*It);
      if (IsFolder)
        Pending.push_back(It->path());
    }
    if (Failure)
      Trouble = "cannot list '" + Pending.front() + "': " + Failure.message();
  }
  return Trouble.empty() ? Error::success() : createStringError(Trouble);
}

Expected<FolderContents> filesIn(StringRef Folder,
                                 function_ref<bool(StringRef)> Wanted) {
  FolderContents Found;
  std::set<std::string> Entered = {Folder.str()};
  Arguments Links;
  if (Error Failure =
          walk(Folder, SIZE_MAX, [&](const sys::fs::directory_entry &Entry) {
            if (isLinkToFolder(Entry))
              Links.push_back(Entry.path());
            else if (Entry.type() == sys::fs::file_type::directory_file)
              Entered.insert(Entry.path());
            else if (Wanted(Entry.path()) &&
                     sys::fs::is_regular_file(Entry.path()))
              Found.Files.push_back(Entry.path());
          }))
    return std::move(Failure);
  sort(Found.Files);
  copy_if(Links, std::back_inserter(Found.Links),
          [&](StringRef Link) { return !Entered.count(canonicalPath(Link)); });
  return Found;
}

bool mayLeadTo(StringRef Link, function_ref<bool(StringRef)> Wanted) {
  size_t Count = 0;
  bool Any = false;
  consumeError(walk(
      Link, 2 * MaxLinkedEntries, [&](const sys::fs::directory_entry &Entry) {
        Any = Any || ++Count == MaxLinkedEntries || Wanted(Entry.path());
      }));
  return Any;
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
  Arguments Links;
  auto Add = [&](const sys::fs::directory_entry &Entry) {
    if (isLinkToFolder(Entry))
      Links.push_back(Entry.path());
    else
      ByName[sys::path::filename(Entry.path())].push_back(Entry.path());
  };
  consumeError(walk(Root, MaxEntries, Add));
  // A library is often linked in. Links within a link are not followed.
  for (const std::string &Link : std::exchange(Links, {}))
    if (!isBelow(Root, canonicalPath(Link)))
      consumeError(walk(Link, MaxLinkedEntries, Add));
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
