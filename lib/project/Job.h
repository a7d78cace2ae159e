// One translation unit, with its command.

#ifndef WARPLINT_PROJECT_JOB_H
#define WARPLINT_PROJECT_JOB_H

#include "project/Translate.h"
#include <map>

namespace warplint {

/// What was added to a command, for want of a compile database.
struct Guesses {
  /// As nvcc would take them.
  Arguments Flags;
  /// The build.ninja that the rest of the command is from, if any.
  std::string Ninja;
  /// By a header's name, the different files that it may mean.
  std::map<std::string, Arguments> Undecided;
};

struct Job {
  /// Canonical. A Python file stands for the kernels in its strings.
  std::string File;
  std::string Directory;
  Translation Command;
  Guesses Guessed;
  /// Why there is no Command, if there is none.
  std::string Problem;
  /// If it runs only for the sake of files that it includes, those files.
  Arguments OnlyFor;
  /// The run has every known unit that could instantiate its headers'
  /// templates.
  bool AmongAll = false;
  /// The Python file that File was taken from, if any.
  std::string Origin;

  /// The file of the user's, by which settings and headers are found.
  const std::string &home() const { return Origin.empty() ? File : Origin; }
};

} // namespace warplint

#endif
