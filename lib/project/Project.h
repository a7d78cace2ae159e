// Decides which units to lint, and with which commands.

#ifndef WARPLINT_PROJECT_PROJECT_H
#define WARPLINT_PROJECT_PROJECT_H

#include "project/Translate.h"

namespace warplint {

/// What the user pointed at.
struct Request {
  Arguments Paths;
  /// A compile database, or its folder.
  std::string BuildPath;
  /// What followed `--`, if that was given.
  std::optional<Arguments> Flags;
};

/// One translation unit.
struct Job {
  /// Canonical.
  std::string File;
  std::string Directory;
  Translation Command;
  /// Why there is no Command, if there is none.
  std::string Problem;
  /// If it runs only for the sake of files that it includes, those files.
  Arguments OnlyFor;
  /// The run has every known unit that could instantiate its headers'
  /// templates.
  bool AmongAll = false;
};

struct Project {
  /// The compile database in use, if any.
  std::string Database;
  /// Sorted by file.
  std::vector<Job> Jobs;
  /// Every unit that is known, asked for or not.
  std::vector<Job> AllUnits;
  /// CUDA files in the folders asked for that the database does not build.
  Arguments Unbuilt;
};

/// Fails, with advice, if the request is wrong or holds no CUDA at all.
llvm::Expected<Project> loadProject(const Request &Asked);

} // namespace warplint

#endif
