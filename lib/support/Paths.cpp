#include "support/Paths.h"
#include "Config.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace warplint {

std::string absolutePath(StringRef Path, StringRef Directory) {
  SmallString<256> Result(Path);
  sys::path::make_absolute(Directory, Result);
  sys::path::remove_dots(Result);
  return Result.str().str();
}

std::string canonicalPath(StringRef Path, StringRef Directory) {
  SmallString<256> Given(absolutePath(Path, Directory)), Real;
  if (!sys::fs::real_path(Given.empty() ? "." : Given.str(), Real))
    return Real.str().str();
  (void)sys::fs::make_absolute(Given);
  sys::path::remove_dots(Given, /*remove_dot_dot=*/true);
  return Given.str().str();
}

std::string linkPath(StringRef Path, StringRef Directory) {
  const std::string Whole = absolutePath(Path, Directory);
  return sys::fs::is_symlink_file(Whole)
             ? absolutePath(sys::path::filename(Whole),
                            canonicalPath(sys::path::parent_path(Whole)))
             : canonicalPath(Whole);
}

bool isBelow(StringRef Path, StringRef Folder) {
  return Path.consume_front(Folder.rtrim('/')) &&
         (Path.empty() || Path.front() == '/');
}

bool isHeader(StringRef Path) {
  return is_contained({".cuh", ".h", ".hpp", ".hh", ".hxx", ".h++", ".inl",
                       ".inc", ".ipp", ".tpp", ".tcc", ".txx"},
                      sys::path::extension(Path));
}

bool isPython(StringRef Path) { return Path.ends_with(".py"); }

std::vector<std::string> entriesOf(const Twine &Folder) {
  std::vector<std::string> Paths;
  std::error_code Failure;
  for (sys::fs::directory_iterator It(Folder, Failure), End;
       It != End && !Failure; It.increment(Failure))
    Paths.push_back(It->path());
  sort(Paths);
  return Paths;
}

std::vector<std::string> foldersAbove(StringRef File, StringRef Root) {
  std::vector<std::string> Folders;
  for (StringRef Folder = sys::path::parent_path(File);
       !Folder.empty() && isBelow(Folder, Root);
       Folder = sys::path::parent_path(Folder))
    Folders.push_back(Folder.str());
  return Folders;
}

bool mentionsAny(StringRef File, ArrayRef<StringRef> Words) {
  const auto Buffer = MemoryBuffer::getFile(File);
  return Buffer && any_of(Words, [&](StringRef Word) {
           return (*Buffer)->getBuffer().contains(Word);
         });
}

std::string dataPath(StringRef Name) {
  static const std::string Program = sys::fs::getMainExecutable("", nullptr);
  return canonicalPath(
      Name, (sys::path::parent_path(Program) + "/../share/warplint").str());
}

const std::string &resourceFolder() {
  static const std::string Folder = dataPath(WARPLINT_RESOURCE_DIR);
  return Folder;
}

} // namespace warplint
