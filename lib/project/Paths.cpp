#include "project/Paths.h"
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

bool isBelow(StringRef Path, StringRef Folder) {
  return Path.consume_front(Folder.rtrim('/')) &&
         (Path.empty() || Path.front() == '/');
}

bool isHeader(StringRef Path) {
  return is_contained({".cuh", ".h", ".hpp", ".hh", ".hxx", ".inl", ".inc"},
                      sys::path::extension(Path));
}

bool mentionsAny(StringRef File, ArrayRef<StringRef> Words) {
  const auto Buffer = MemoryBuffer::getFile(File);
  return Buffer && any_of(Words, [&](StringRef Word) {
           return (*Buffer)->getBuffer().contains(Word);
         });
}

std::string dataPath(StringRef Name) {
  static const std::string Program = sys::fs::getMainExecutable("", nullptr);
  return canonicalPath(("../share/warplint/" + Name).str(),
                       sys::path::parent_path(Program));
}

} // namespace warplint
