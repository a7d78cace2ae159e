#include "frontend/Compile.h"
#include "flags/AllowedFlags.h"
#include "support/Paths.h"
#include "support/Programs.h"
#include "support/TemporaryFolder.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace warplint {

/// A checkout may bring a `.venv` that nobody has activated.
static bool isInUnusedEnvironment(StringRef Program) {
  const std::string Folder = canonicalPath(".venv");
  const auto Active = sys::Process::GetEnv("VIRTUAL_ENV");
  return isBelow(Program, Folder) && !isBelow(dataPath("."), Folder) &&
         !(Active && canonicalPath(*Active) == Folder);
}

static ErrorOr<std::string> findNvcc(const Translation &Command) {
  // That of the headers that are linted comes before another on PATH.
  const std::string &Named = Command.Nvcc.front(),
                    Beside = Command.Cuda.Include + "/../bin/nvcc";
  ErrorOr<std::string> Found =
      sys::path::is_absolute(Named) && sys::fs::can_execute(Named) ? Named
      : Command.Cuda && sys::fs::can_execute(Beside) &&
              !isInUnusedEnvironment(Beside)
          ? Beside
          : sys::findProgramByName("nvcc");
  // nvcc seeks its parts beside the name that it is run by. A link that leads
  // to another name is a launcher's, such as ccache.
  if (const std::string Real = Found ? canonicalPath(*Found) : "";
      sys::path::filename(Real) == "nvcc")
    return Real;
  return Found;
}

/// nvcc runs its steps through a shell, and quotes only some of what it is
/// given.
static Error checkWords(ArrayRef<std::string> Line) {
  for (StringRef Word : Line) {
    if (Word.starts_with(PtxasFlag) &&
        !arePtxasFlagsAllowed(Word.substr(PtxasFlag.size())))
      return createStringError("'" + Word + "' is not allowed for ptxas");
    if (Word.find_first_of(Word.starts_with("-D") ? "$`\n" : "$`\n\"") !=
            StringRef::npos ||
        Word.contains("\\\\"))
      return createStringError("nvcc would give '" + Word + "' to a shell");
  }
  return Error::success();
}

std::string compileKey(const Job &Unit) {
  sys::fs::file_status Program;
  const ErrorOr<std::string> Nvcc =
      Unit.Command.Nvcc.empty() ? std::string() : findNvcc(Unit.Command);
  if (!Nvcc || sys::fs::status(*Nvcc, Program))
    return "no nvcc";
  return join_items('\n', *Nvcc, utostr(Program.getSize()),
                    itostr(sys::toTimeT(Program.getLastModificationTime())),
                    Unit.source(), join(Unit.Command.Nvcc, "\n"));
}

static StringRef firstError(StringRef Log) {
  for (const StringRef Line : split(Log, '\n'))
    if (Line.contains("error") || Line.contains("fatal"))
      return Line.trim();
  return Log.trim().rsplit('\n').second;
}

/// Those of a rule for make.
static Arguments prerequisitesIn(StringRef Rule) {
  Arguments Files;
  for (StringRef Line : split(Rule.split(" : ").second, '\n'))
    if (Line = Line.rtrim('\\').trim(); !Line.empty())
      Files.push_back(join(split(Line, "\\ "), " "));
  return Files;
}

Expected<Compilation> compileDeviceCode(const Job &Unit, unsigned Seconds) {
  if (Unit.Command.Nvcc.empty())
    return createStringError("its command is not nvcc's");
  if (!Unit.Untrusted.empty())
    return createStringError(Unit.Untrusted);
  const ErrorOr<std::string> Nvcc = findNvcc(Unit.Command);
  if (!Nvcc)
    return createStringError("nvcc is not on PATH");
  Arguments Line = Unit.Command.Nvcc;
  Line.front() = *Nvcc;
  append_values(Line, "-w", "-cubin", "-Xptxas=-v", "-x", "cu", Unit.source());
  if (Error Failure = checkWords(Line))
    return std::move(Failure);

  Expected<TemporaryFolder> Scratch = TemporaryFolder::make();
  if (!Scratch)
    return Scratch.takeError();
  const std::string &Folder = Scratch->path(), Cubin = Folder + "/unit.cubin",
                    Rule = Folder + "/unit.d";
  append_values(Line, "-MD", "-MF", Rule, "-o", Cubin);
  // The command already has the flags that these would add.
  Line.insert(Line.begin(), {"env", "-C", Folder, "-u", "NVCC_PREPEND_FLAGS",
                             "-u", "NVCC_APPEND_FLAGS", "TMPDIR=" + Folder});
  Expected<Finished> Done =
      runProgram("/usr/bin/env", Line, {"", Seconds, /*JoinsErrors=*/true});
  if (!Done)
    return Done.takeError();
  if (Done->Status < 0)
    return createStringError("nvcc did not finish: " + Done->Errors);
  if (Done->Status)
    return createStringError("nvcc failed: " +
                             firstError(Done->Output).take_front(300));
  auto Contents = [](const std::string &Path) {
    return expectedToOptional(readText(Path)).value_or("");
  };
  return Compilation{std::move(Done->Output), Contents(Cubin),
                     prerequisitesIn(Contents(Rule))};
}

} // namespace warplint
