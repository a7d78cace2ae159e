// One translation unit, with its command.

#ifndef WARPLINT_FLAGS_JOB_H
#define WARPLINT_FLAGS_JOB_H

#include "flags/Translate.h"
#include <map>

namespace warplint {

/// What was added to a command, for want of a compile database.
struct Guesses {
  /// As nvcc would take them.
  Arguments Flags;
  /// By a header's name, the different files that it may mean.
  std::map<std::string, Arguments> Undecided;
};

/// What `.clang-tidy` does to a translated command.
struct ExtraArguments {
  Arguments Before, After, Removed;

  bool operator==(const ExtraArguments &Other) const {
    return Before == Other.Before && After == Other.After &&
           Removed == Other.Removed;
  }
};

/// A unit's flags are those that are guessed, its own command's, the project
/// file's, the user's, and `.clang-tidy`'s, and a later one wins. They do not
/// depend on which other units are linted, so a hook and an editor agree with a
/// whole run.
struct Job {
  /// Canonical. A Python file stands for the kernels in its strings.
  std::string File;
  /// The symbolic link by which the build names it, if any.
  std::string Link;
  /// The Python file that File was taken from, if any.
  std::string Origin;

  /// From a compile database or a build.ninja, or else nvcc's defaults.
  CompileCommand Own;
  /// The build.ninja that Own is from, if any.
  std::string Ninja;
  /// Own is no compile database's, and so may lack something.
  bool Inferred = false;
  Guesses Guessed;
  /// The project file's flags, and then the user's.
  Arguments Added;
  ExtraArguments Extra;
  /// The launch record that the project file names, if any.
  std::string Launches;

  /// What `translate` makes of all that.
  Translation Command;
  /// Why there is no Command, if there is none.
  std::string Problem;
  /// Why `--compile` must not run it, if it must not.
  std::string Untrusted;

  /// If it runs only for the sake of files that it includes, those files.
  Arguments OnlyFor;
  /// The run has every known unit that could instantiate its headers'
  /// templates.
  bool AmongAll = false;

  /// Sets Command, or else Problem.
  void translate();

  /// What to give a compiler. Headers are sought beside a link, not its target.
  const std::string &source() const { return Link.empty() ? File : Link; }
  /// The file of the user's, by which settings and headers are found.
  const std::string &home() const { return Origin.empty() ? source() : Origin; }
  const std::string &directory() const { return Own.Directory; }
};

/// A job with only its File and Link, for \p Path as it is spelled.
Job jobAt(llvm::StringRef Path, llvm::StringRef Directory = ".");

/// Whether a guessed flag concerns the search for headers.
bool isFolderFlag(llvm::StringRef Flag);
bool isGencodeFlag(llvm::StringRef Flag);

} // namespace warplint

#endif
