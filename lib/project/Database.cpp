#include "project/Database.h"
#include "support/Paths.h"
#include "support/Programs.h"
#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace warplint {

static Expected<std::string> jsonOf(StringRef Path) {
  if (Path.ends_with(".ninja"))
    return outputOf({"ninja", "-C", sys::path::parent_path(Path).str(), "-f",
                     Path.str(), "-t", "compdb", "-x"});
  return readText(Path);
}

Expected<std::vector<CompileCommand>> readDatabase(const std::string &Path) {
  using namespace clang::tooling;
  auto Broken = [&](const Twine &Why) {
    return createStringError("cannot read the compile database '" + Path +
                             "': " + Why + "; generate it again");
  };
  Expected<std::string> Whole = jsonOf(Path);
  if (!Whole)
    return Broken(toString(Whole.takeError()));
  const StringRef Text = *Whole;
  // Clang reads it as YAML, and would take half a file for a whole one.
  if (Expected<json::Value> Parsed = json::parse(asUtf8(Text)); !Parsed)
    return Broken(toString(Parsed.takeError()));
  std::string Why;
  const auto Database = JSONCompilationDatabase::loadFromBuffer(
      Text, Why, JSONCommandLineSyntax::Gnu);
  if (!Database)
    return Broken(StringRef(Why).rtrim('.'));
  std::vector<CompileCommand> Commands = Database->getAllCompileCommands();
  for (CompileCommand &Command : Commands)
    Command.Directory =
        absolutePath(Command.Directory, sys::path::parent_path(Path));
  // Ninja lists every edge, such as one that formats the file.
  if (StringRef(Path).ends_with(".ninja"))
    erase_if(Commands, std::not_fn(isCompileStep));
  return Commands;
}

} // namespace warplint
