// Completes the command of a unit.

#ifndef WARPLINT_PROJECT_JOBMAKER_H
#define WARPLINT_PROJECT_JOBMAKER_H

#include "project/Includes.h"
#include "project/Project.h"
#include "project/ProjectFile.h"
#include "project/SourceTree.h"

namespace warplint {

/// A unit's flags are those that are inferred, its command's, the project
/// file's, and the user's, and a later one wins. They do not depend on which
/// other units are linted, so a hook and an editor agree with a whole run.
class JobMaker {
public:
  explicit JobMaker(const Request &Asked);

  /// With \p Command from a compile database, which lacks nothing.
  Job fromDatabase(const std::string &File, const CompileCommand &Command);

  /// With the command in a build.ninja or else nvcc's defaults, and with the
  /// folders of the headers that those miss.
  Job inferred(const std::string &File);

  /// The same for \p File, which was taken from the Python file \p Origin.
  Job embedded(const std::string &File, const std::string &Origin,
               const Arguments &Flags);

  /// The CUDA units that the Ninja builds at \p Folder have.
  Arguments builtBelow(const std::string &Folder);

  ProjectFiles Settings;
  /// Why a build.ninja was not read.
  Arguments Remarks;

private:
  struct Built {
    std::string Ninja;
    CompileCommand Command;
  };

  const std::map<std::string, Built> &buildsAt(const std::string &Folder);
  void translateInto(Job &Unit, const CompileCommand &Command);
  void infer(Job &Unit, const CompileCommand &Command);
  bool addFolderFor(const IncludeScanner::Directive &Wanted, Job &Unit);

  const Request &Asked;
  /// The working directory, and the folders that the user has named.
  Arguments UsualRoots;
  IncludeScanner Scanner;
  std::map<std::string, SourceTree> Trees;
  std::map<Arguments, Arguments> SearchPaths;
  std::map<std::string, std::map<std::string, Built>> Builds;
};

} // namespace warplint

#endif
