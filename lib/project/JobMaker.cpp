#include "project/JobMaker.h"
#include "project/Database.h"
#include "project/SourceTree.h"
#include "support/Paths.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace warplint {

JobMaker::JobMaker(const Request &Asked)
    : UsualRoots{canonicalPath(".")}, Settings(Asked.Exclude), Asked(Asked) {
  for (const std::string &Path : Asked.Paths)
    UsualRoots.push_back(canonicalPath(Path));
}

Job JobMaker::complete(Job Unit, CompileCommand Command) {
  Unit.Own = std::move(Command);
  Expected<const ProjectFile &> Own = Settings.forFile(Unit.home());
  if (!Own) {
    Unit.Problem = toString(Own.takeError());
    return Unit;
  }
  Unit.Launches = Own->Launches;
  Unit.Added = Own->Flags;
  append_range(Unit.Added, Own->statedFlags());
  append_range(Unit.Added, Asked.Flags.value_or(Arguments()));
  append_range(Unit.Added, Asked.More);
  Unit.Untrusted = untrustedProgram(Own->Flags, Own->Path, Unit.directory());
  if (Asked.ExtraFor)
    Unit.Extra = Asked.ExtraFor(Unit.home());
  Unit.translate();
  return Unit;
}

Job JobMaker::fromDatabase(StringRef Path, const CompileCommand &Command) {
  return complete(jobAt(Path, Command.Directory), Command);
}

const std::map<std::string, JobMaker::Built> &
JobMaker::buildsAt(const std::string &Folder) {
  const auto [It, New] = Builds.try_emplace(Folder);
  if (!New || Asked.Flags)
    return It->second;
  // setuptools builds in build/temp.PLATFORM.
  Arguments Places = {Folder, Folder + "/build"};
  copy_if(entriesOf(Places.back()), std::back_inserter(Places),
          [](StringRef Path) {
            return sys::path::filename(Path).starts_with("temp");
          });
  for (const std::string &Place : Places) {
    const std::string Path = absolutePath(NinjaName, Place);
    if (!sys::fs::exists(Path))
      continue;
    std::vector<CompileCommand> Commands;
    if (Error Failure = readDatabase(Path).moveInto(Commands))
      Remarks.push_back(toString(std::move(Failure)));
    for (const CompileCommand &C : make_filter_range(Commands, compilesCuda))
      It->second.try_emplace(linkPath(C.Filename, C.Directory), Built{Path, C});
  }
  return It->second;
}

Arguments JobMaker::builtBelow(const std::string &Folder) {
  Arguments Files;
  for (const std::string &Above :
       foldersAbove(Folder + "/.", rootOf(Folder + "/.", UsualRoots)))
    for (const std::string &File : make_first_range(buildsAt(Above)))
      if (isBelow(File, Folder) && sys::fs::exists(File))
        Files.push_back(File);
  return Files;
}

Job JobMaker::withoutDatabase(StringRef Path) {
  Job Unit = jobAt(Path);
  Unit.Inferred = true;
  const std::string Source = Unit.source();
  for (const std::string &Folder :
       foldersAbove(Source, rootOf(Source, UsualRoots)))
    if (const auto &Known = buildsAt(Folder); Known.count(Source)) {
      Unit.Ninja = Known.at(Source).Ninja;
      return complete(std::move(Unit), Known.at(Source).Command);
    }
  return complete(std::move(Unit), {UsualRoots.front(), "", {"nvcc"}, ""});
}

Job JobMaker::embedded(const std::string &File, const std::string &Origin,
                       const std::string &Compiler, const Arguments &Flags) {
  Job Unit = jobAt(File);
  Unit.Origin = Origin;
  Unit.Inferred = true;
  CompileCommand Command{UsualRoots.front(), "", {Compiler}, ""};
  append_range(Command.CommandLine, Flags);
  Unit = complete(std::move(Unit), std::move(Command));
  if (Unit.Untrusted.empty())
    Unit.Untrusted = untrustedProgram(Flags, Origin, Unit.directory());
  return Unit;
}

} // namespace warplint
