// `warplint compdb`: the translated database, for other Clang tools.

#include "driver/Loading.h"
#include "support/Paths.h"
#include "tools/warplint/Commands.h"
#include "tools/warplint/Outputs.h"
#include "tools/warplint/Summary.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace warplint {

Expected<ExitStatus> runCompdb(const Options &Given) {
  Expected<Project> Loaded = loadProject(Given.Run);
  if (!Loaded)
    return Loaded.takeError();
  const std::string Path =
      canonicalPath("compile_commands.json", Given.Operand);
  if (Path == Loaded->Database)
    return createStringError(
        "that would overwrite the database it is read from; "
        "give -o another folder");

  if (Error Failure = checkOutput("compdb", Path))
    return std::move(Failure);

  erase_if(Loaded->Jobs, [](const Job &Unit) { return isPython(Unit.File); });
  json::Array Entries;
  for (const Job &Unit : Loaded->Jobs) {
    if (!Unit.Problem.empty())
      return createStringError("cannot translate the command for '" +
                               Unit.File + "': " + Unit.Problem);
    const CompileCommand Command =
        Unit.Command.commandFor(Unit.source(), Unit.directory());
    Entries.push_back(json::Object{
        {"directory", asUtf8(Command.Directory)},
        {"file", asUtf8(Command.Filename)},
        {"arguments", json::Array(map_range(Command.CommandLine, asUtf8))}});
  }
  if (const std::error_code Failure =
          sys::fs::create_directories(Given.Operand))
    return createStringError("cannot make the folder '" + Given.Operand +
                             "': " + Failure.message());
  if (Error Failure = writeToOutput(Path, [&](raw_ostream &Out) {
        Out << formatv("{0:2}\n", json::Value(std::move(Entries)));
        return Error::success();
      }))
    return createStringError("cannot write " + toString(std::move(Failure)));
  errs() << "warplint: wrote " << counted(Loaded->Jobs.size(), "command")
         << " to " << printable(Path) << "\n";
  return Clean;
}

} // namespace warplint
