#include "project/JobMaker.h"
#include "project/Database.h"
#include "project/Packages.h"
#include "project/Parse.h"
#include "project/Paths.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace warplint {

JobMaker::JobMaker(const Request &Asked)
    : Asked(Asked), UsualRoots{canonicalPath(".")} {
  for (const std::string &Path : Asked.Paths)
    UsualRoots.push_back(canonicalPath(Path));
}

static bool isFolderFlag(StringRef Flag) {
  return Flag.starts_with("-I") || Flag.starts_with("-i");
}

void JobMaker::translateInto(Job &Unit, const CompileCommand &Command) {
  Unit.Directory = Command.Directory;
  Expected<const ProjectFile &> Own = Settings.forFile(Unit.home());
  if (!Own) {
    Unit.Problem = toString(Own.takeError());
    return;
  }
  CompileCommand Whole = Command;
  Arguments &Line = Whole.CommandLine;
  // An inferred macro comes first and an inferred folder last, so neither wins.
  // A command from Ninja has its macros already.
  if (Unit.Guessed.Ninja.empty())
    copy_if(Unit.Guessed.Flags, std::inserter(Line, Line.begin() + 1),
            std::not_fn(isFolderFlag));
  append_range(Line, Own->Flags);
  append_range(Line, Asked.Flags.value_or(Arguments()));
  append_range(Line, Asked.More);
  for (const StringRef Flag :
       make_filter_range(Unit.Guessed.Flags, isFolderFlag))
    Line.push_back(Flag.starts_with("-I") || Flag.starts_with("-isystem")
                       ? join(split(Flag, ','), "\\,")
                       : Flag.str());
  if (Error Failure = translate(Whole).moveInto(Unit.Command))
    Unit.Problem = toString(std::move(Failure));
}

Job JobMaker::fromDatabase(const std::string &File,
                           const CompileCommand &Command) {
  Job Unit;
  Unit.File = File;
  translateInto(Unit, Command);
  return Unit;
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
      It->second.try_emplace(canonicalPath(C.Filename, C.Directory),
                             Built{Path, C});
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

Job JobMaker::inferred(const std::string &File) {
  Job Unit;
  Unit.File = File;
  for (const std::string &Folder : foldersAbove(File, rootOf(File, UsualRoots)))
    if (const auto &Known = buildsAt(Folder); Known.count(File)) {
      Unit.Guessed.Ninja = Known.at(File).Ninja;
      infer(Unit, Known.at(File).Command);
      return Unit;
    }
  infer(Unit, {UsualRoots.front(), "", {"nvcc"}, ""});
  return Unit;
}

Job JobMaker::embedded(const std::string &File, const std::string &Origin,
                       const Arguments &Flags) {
  Job Unit;
  Unit.File = File;
  Unit.Origin = Origin;
  CompileCommand Command{UsualRoots.front(), "", Flags, ""};
  Command.CommandLine.insert(Command.CommandLine.begin(), "nvcc");
  infer(Unit, Command);
  return Unit;
}

void JobMaker::infer(Job &Unit, const CompileCommand &Command) {
  // A folder that is added may lead to more headers.
  do
    translateInto(Unit, Command);
  while (Unit.Problem.empty() &&
         any_of(Scanner.foreignIncludes(Unit.File, Unit.Command.Flags,
                                        Unit.Directory),
                [&](const IncludeScanner::Directive &Wanted) {
                  return addFolderFor(Wanted, Unit);
                }));
  if (!Unit.Guessed.Ninja.empty())
    erase_if(Unit.Guessed.Flags, std::not_fn(isFolderFlag));
}

bool JobMaker::addFolderFor(const IncludeScanner::Directive &Wanted,
                            Job &Unit) {
  const auto [Known, New] = SearchPaths.try_emplace(Unit.Command.Flags);
  if (New)
    Known->second = searchPath(Unit);
  auto Holder = [&Path = Known->second](const Twine &Name) {
    const auto It = find_if(Path, [&](StringRef Folder) {
      return sys::fs::exists(Folder + "/" + Name);
    });
    return It == Path.end() ? StringRef() : *It;
  };
  auto Add = [&Flags = Unit.Guessed.Flags](const Arguments &More) {
    const size_t Before = Flags.size();
    for (const std::string &Flag : More)
      if (!is_contained(Flags, Flag))
        Flags.push_back(Flag);
    return Flags.size() > Before;
  };

  // The system has names such as "error.h" too. One of C's own, which C++ has
  // as <cstdio>, is meant even in quotes.
  if (const StringRef Found = Holder(Wanted.Name);
      !Found.empty() && (!Wanted.Quoted || Found != "/usr/include" ||
                         !Holder("c" + sys::path::stem(Wanted.Name)).empty()))
    return false;

  const std::string Root = rootOf(Unit.home(), UsualRoots);
  auto FromPackage = [&] {
    Arguments Flags = packageFlags(Wanted.Name, Unit.home(), Root);
    // NVIDIA's headers do not go with the stand-in for a toolkit.
    erase_if(Flags, [&](StringRef Flag) {
      return !Unit.Command.Cuda && Flag.starts_with("-idirafter");
    });
    return Add(Flags);
  };
  if (isTorchHeader(Wanted.Name) && FromPackage())
    return true;
  const Arguments Folders =
      Trees.try_emplace(Root, Root)
          .first->second.foldersWith(Wanted.Name, isBelow(Wanted.From, Root)
                                                      ? Wanted.From
                                                      : Unit.home());
  if (Folders.empty())
    return FromPackage();
  if (Folders.size() > 1) {
    Arguments &Named = Unit.Guessed.Undecided[Wanted.Name] = Folders;
    for (std::string &Folder : Named)
      Folder += "/" + Wanted.Name;
    return false;
  }

  // A folder of stand-ins for another platform must not hide the real headers.
  const bool Shadows = any_of(entriesOf(Folders.front()), [&](StringRef Path) {
    const StringRef Other = Holder(sys::path::filename(Path));
    return !sys::fs::is_directory(Path) && !Other.empty() &&
           !isBelow(Other, Root);
  });
  return (!Shadows || Wanted.Quoted || Wanted.Certain) &&
         Add({(Shadows && Wanted.Quoted ? "-iquote" : "-I") + Folders.front()});
}

} // namespace warplint
