#include "support/Programs.h"
#include "support/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace warplint {

Expected<Finished> runProgram(StringRef Program, const Arguments &Line,
                              const Launching &How) {
  std::array<SmallString<128>, 3> Streams;
  std::array<FileRemover, 3> Removers;
  for (const auto &[Path, Remover] : zip(Streams, Removers)) {
    if (const std::error_code Failure =
            sys::fs::createTemporaryFile("warplint", "", Path))
      return createStringError("cannot make a temporary file: " +
                               Failure.message());
    Remover.setFile(Path);
  }
  if (Error Failure = writeText(Streams[0], How.Input.value_or("")))
    return std::move(Failure);

  auto Words = to_vector_of<StringRef>(Line);
  Words.front() = Program;
  Finished Done;
  Done.Status = sys::ExecuteAndWait(
      Program, Words, std::nullopt,
      {How.Input ? std::optional(Streams[0].str()) : std::nullopt,
       Streams[1].str(), Streams[How.JoinsErrors ? 1 : 2].str()},
      How.Seconds, 0, &Done.Errors);
  // Not readText: git prints a file's byte order mark, and that counts.
  for (const auto &[Path, Text] :
       zip(drop_begin(Streams), std::array{&Done.Output, &Done.Errors})) {
    const auto Buffer = MemoryBuffer::getFile(Path);
    if (!Buffer)
      return createFileError(Path, Buffer.getError());
    *Text += (*Buffer)->getBuffer();
  }
  return Done;
}

Expected<std::string> outputOf(const Arguments &Line, StringRef Input) {
  constexpr unsigned Seconds = 120;
  ErrorOr<std::string> Program = sys::findProgramByName(Line.front());
  if (!Program)
    Program = sys::findProgramByName(Line.front(), {dataPath("../../bin")});
  if (!Program)
    return createStringError(Line.front() + " is not on PATH");
  Expected<Finished> Done = runProgram(*Program, Line, {Input, Seconds});
  if (!Done)
    return Done.takeError();
  if (Done->Status)
    return createStringError(Line.front() + " failed: " +
                             StringRef(Done->Errors).trim().take_front(300));
  return std::move(Done->Output);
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
