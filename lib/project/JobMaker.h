// Finds the command of a unit, and adds the user's flags to it.

#ifndef WARPLINT_PROJECT_JOBMAKER_H
#define WARPLINT_PROJECT_JOBMAKER_H

#include "project/Project.h"
#include "project/ProjectFile.h"

namespace warplint {

class JobMaker {
public:
  explicit JobMaker(const Request &Asked);

  /// With \p Command from a compile database, which lacks nothing.
  Job fromDatabase(llvm::StringRef Path, const CompileCommand &Command);

  /// With the command in a build.ninja or else nvcc's defaults. inferFlags adds
  /// what those miss.
  Job withoutDatabase(llvm::StringRef Path);

  /// The same for \p File, which was taken from the Python file \p Origin.
  /// \p Compiler is "nvcc" or "nvrtc".
  Job embedded(const std::string &File, const std::string &Origin,
               const std::string &Compiler, const Arguments &Flags);

  /// The CUDA units that the Ninja builds at \p Folder have.
  Arguments builtBelow(const std::string &Folder);

  /// The working directory, and the folders that the user has named.
  Arguments UsualRoots;
  ProjectFiles Settings;
  /// Why a build.ninja was not read.
  Arguments Remarks;

private:
  struct Built {
    std::string Ninja;
    CompileCommand Command;
  };

  /// By a unit's source.
  const std::map<std::string, Built> &buildsAt(const std::string &Folder);
  Job complete(Job Unit, CompileCommand Command);

  const Request &Asked;
  std::map<std::string, std::map<std::string, Built>> Builds;
};

} // namespace warplint

#endif
