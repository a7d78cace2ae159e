// Which of a project's files a unit may include, under any macros.

#ifndef WARPLINT_PROJECT_INCLUDES_H
#define WARPLINT_PROJECT_INCLUDES_H

#include "flags/Job.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace warplint {

/// Reads `#include` lines and evaluates nothing, so it follows every branch of
/// an `#if`, and cannot follow a macro. A Trace has the includes that are
/// active.
class IncludeScanner {
public:
  /// The canonical paths of the user's files that \p Unit or its command may
  /// include, directly or not.
  llvm::StringSet<> closure(const Job &Unit);

  struct Directive {
    /// Empty if a macro gives it.
    std::string Name;
    bool Quoted = false;
    /// It is under no `#if` but its file's guard.
    bool Certain = false;
  };

  /// Those that lead to no file of the user's. One is Certain if all on the way
  /// to it are too.
  std::vector<Directive> foreignIncludes(const Job &Unit);
  /// Those that \p File itself has.
  const std::vector<Directive> &scan(llvm::StringRef File);

private:
  /// Visits each directive that \p Unit reaches, with the canonical path of the
  /// user's file that it names or "". It enters that file if told to.
  void walk(const Job &Unit,
            llvm::function_ref<bool(const Directive &, llvm::StringRef)> Visit);

  llvm::StringMap<std::vector<Directive>> Files;
  /// For a path that was tried, its link's and its canonical path, or "".
  llvm::StringMap<std::pair<std::string, std::string>> Resolved;
};

} // namespace warplint

#endif
