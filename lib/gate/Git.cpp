#include "gate/Git.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace warplint {

Expected<std::string> git(StringRef Folder, ArrayRef<StringRef> Arguments) {
  const ErrorOr<std::string> Program = sys::findProgramByName("git");
  if (!Program)
    return createStringError("git is not on PATH");
  std::array<SmallString<128>, 2> Streams;
  std::array<FileRemover, 2> Removers;
  for (const auto &[Path, Remover] : zip(Streams, Removers)) {
    if (const std::error_code Failure =
            sys::fs::createTemporaryFile("warplint", "git", Path))
      return createStringError("cannot make a temporary file: " +
                               Failure.message());
    Remover.setFile(Path);
  }
  SmallVector<StringRef> Line = {"git",  "-C",
                                 Folder, "--no-optional-locks",
                                 "-c",   "diff.autoRefreshIndex=false"};
  append_range(Line, Arguments);
  const bool Failed =
      sys::ExecuteAndWait(*Program, Line, std::nullopt,
                          {StringRef(), Streams[0].str(), Streams[1].str()});
  const auto Output = MemoryBuffer::getFile(Streams[Failed]);
  const StringRef Text = Output ? (*Output)->getBuffer() : "";
  if (Failed && Text.empty())
    return createStringError("'git " + Arguments.front() + "' found nothing");
  if (Failed)
    return createStringError("git says: " + Text.split('\n').first);
  return Text.str();
}

} // namespace warplint
