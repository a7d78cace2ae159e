// Decides which units to lint, and with which commands.

#ifndef WARPLINT_PROJECT_PROJECT_H
#define WARPLINT_PROJECT_PROJECT_H

#include "frontend/Trace.h"
#include <functional>
#include <set>

namespace warplint {

/// What the user pointed at.
struct Request {
  Arguments Paths;
  /// A compile database, or its folder.
  std::string BuildPath;
  /// What followed `--`, if that was given.
  std::optional<Arguments> Flags;
  /// Flags from an editor's own settings.
  Arguments More;
  /// What `.clang-tidy` adds for a file, if the caller reads that.
  std::function<ExtraArguments(llvm::StringRef)> ExtraFor;
  /// Globs, from the working directory.
  Arguments Exclude = {};
};

struct Project {
  /// The compile database in use, if any.
  std::string Database;
  /// Sorted by file.
  std::vector<Job> Jobs;
  /// Every unit that is known, asked for or not.
  std::vector<Job> AllUnits;
  /// Files and folders with GPU code that is not linted, and why.
  std::map<std::string, std::string> Foreign;
  /// CUDA files that the project's settings leave out.
  std::set<std::string> Excluded;
  /// What else the user should know.
  Arguments Remarks;
};

/// Fails, with advice, if the request is wrong or holds no CUDA at all.
llvm::Expected<Project> loadProject(const Request &Asked,
                                    const Tracer &Tracing = {});

} // namespace warplint

#endif
