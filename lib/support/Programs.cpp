#include "support/Programs.h"
#include "support/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace warplint {

Expected<std::string> outputOf(const Arguments &Line, StringRef Input) {
  constexpr unsigned Seconds = 120;
  ErrorOr<std::string> Program = sys::findProgramByName(Line.front());
  if (!Program)
    Program = sys::findProgramByName(Line.front(), {dataPath("../../bin")});
  if (!Program)
    return createStringError(Line.front() + " is not on PATH");

  std::array<SmallString<128>, 3> Streams;
  std::array<FileRemover, 3> Removers;
  for (const auto &[Path, Remover] : zip(Streams, Removers)) {
    if (const std::error_code Failure =
            sys::fs::createTemporaryFile("warplint", "", Path))
      return createStringError("cannot make a temporary file: " +
                               Failure.message());
    Remover.setFile(Path);
  }
  if (Error Failure = writeToOutput(Streams[0], [&](raw_ostream &Out) {
        Out << Input;
        return Error::success();
      }))
    return std::move(Failure);

  auto Words = to_vector_of<StringRef>(Line);
  Words.front() = *Program;
  const bool Failed = sys::ExecuteAndWait(
      *Program, Words, std::nullopt,
      {Streams[0].str(), Streams[1].str(), Streams[2].str()}, Seconds);
  const auto Output = MemoryBuffer::getFile(Streams[1 + Failed]);
  const StringRef Text = Output ? (*Output)->getBuffer() : "";
  if (Failed)
    return createStringError(Line.front() +
                             " failed: " + Text.trim().take_front(300));
  return Text.str();
}

Expected<std::string> outputOfScript(StringRef Name, const Arguments &Words,
                                     StringRef Input) {
  // -I would keep a script from importing those beside it.
  Arguments Line = {"python3", "-E", "-S", "-B",
                    dataPath(("python/" + Name).str())};
  append_range(Line, Words);
  return outputOf(Line, Input);
}

} // namespace warplint
