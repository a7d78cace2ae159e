#include "project/Compile.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace warplint {

static ErrorOr<std::string> findNvcc(const Translation &Command) {
  const std::string &Name = Command.Nvcc.front();
  if (sys::fs::can_execute(Name) && sys::path::is_absolute(Name))
    return Name;
  // That of the headers that are linted comes before another on PATH.
  const std::string Beside = Command.Cuda.Include + "/../bin/nvcc";
  return Command.Cuda && sys::fs::can_execute(Beside)
             ? Beside
             : sys::findProgramByName("nvcc");
}

std::string compileKey(const Job &Unit) {
  sys::fs::file_status Program;
  const ErrorOr<std::string> Nvcc =
      Unit.Command.Nvcc.empty() ? std::string() : findNvcc(Unit.Command);
  if (!Nvcc || sys::fs::status(*Nvcc, Program))
    return "no nvcc";
  return join_items('\n', *Nvcc, utostr(Program.getSize()),
                    itostr(sys::toTimeT(Program.getLastModificationTime())),
                    Unit.File, join(Unit.Command.Nvcc, "\n"));
}

static StringRef firstError(StringRef Log) {
  for (const StringRef Line : split(Log, '\n'))
    if (Line.contains("error") || Line.contains("fatal"))
      return Line.trim();
  return Log.trim().rsplit('\n').second;
}

Expected<std::string> compileDeviceCode(const Job &Unit, unsigned Seconds) {
  if (Unit.Command.Nvcc.empty())
    return createStringError("its command is not nvcc's");
  const ErrorOr<std::string> Nvcc = findNvcc(Unit.Command);
  if (!Nvcc)
    return createStringError("nvcc is not on PATH");
  Arguments Line = Unit.Command.Nvcc;
  Line.front() = *Nvcc;
  append_values(Line, "-w", "-cubin", "-Xptxas=-v", "-x", "cu", Unit.File);
  for (const StringRef Word : Line)
    if (Word.find_first_of(Word.starts_with("-D") ? "$`" : "$`\"") !=
        StringRef::npos)
      return createStringError("nvcc would give '" + Word + "' to a shell");

  SmallString<128> Folder;
  if (const std::error_code Failure =
          sys::fs::createUniqueDirectory("warplint", Folder))
    return createStringError("cannot make a temporary folder: " +
                             Failure.message());
  const scope_exit Remove([&] { (void)sys::fs::remove_directories(Folder); });
  const std::string LogPath = (Folder + "/log").str();
  append_values(Line, "-o", (Folder + "/unit.cubin").str());
  // The command already has the flags that these would add.
  Line.insert(Line.begin(), {"env", "-u", "NVCC_PREPEND_FLAGS", "-u",
                             "NVCC_APPEND_FLAGS", ("TMPDIR=" + Folder).str()});
  std::string Trouble;
  const int Status = sys::ExecuteAndWait(
      "/usr/bin/env", to_vector_of<StringRef>(Line), std::nullopt,
      {StringRef(""), StringRef(LogPath), StringRef(LogPath)}, Seconds, 0,
      &Trouble);
  const auto Log = MemoryBuffer::getFile(LogPath);
  if (Status < 0 || !Log)
    return createStringError("nvcc did not finish: " + Trouble);
  if (Status)
    return createStringError("nvcc failed: " +
                             firstError((*Log)->getBuffer()).take_front(300));
  return (*Log)->getBuffer().str();
}

} // namespace warplint
