// How much of a unit was analysed, and what it has for other units.

#ifndef WARPLINT_ENGINE_COVERAGE_H
#define WARPLINT_ENGINE_COVERAGE_H

#include "dialect/ParseLog.h"
#include "finding/Usage.h"
#include "model/Summary.h"
#include <set>

namespace warplint {

/// Starts the symbol of a kernel that every unit with its header defines.
constexpr llvm::StringLiteral HeaderSymbolMark = "#";

struct Coverage {
  struct Gap {
    clang::SourceLocation Location;
    std::string Message;
  };

  unsigned Kernels = 0, KernelsSkipped = 0;
  std::vector<Gap> Gaps;
  /// The kernels that were not searched for races and skipped barriers, and
  /// why.
  std::vector<Gap> NotSearched;
  /// To global and shared memory, and those whose address the model knows.
  unsigned Accesses = 0, AccessesKnown = 0;
  std::set<clang::SourceLocation> CallsWithoutBody;
  /// The first of Clang's errors that hides something of a kernel.
  const ParseError *KernelError = nullptr;
  /// See countNvccErrors.
  unsigned NvccErrors = 0;
  /// Those that ptxas has not named, though it has named others.
  unsigned KernelsUnmatched = 0;
  /// The first that lies between two timers.
  clang::SourceLocation TimedLaunch;
  /// The unit has errors, and nothing that compiled.
  bool Unreadable = false;
  /// Kernel templates that nothing instantiates, those that something does, and
  /// those of the first that were analysed with likely arguments.
  std::vector<clang::SourceLocation> UnusedTemplates, UsedTemplates,
      TriedTemplates;
  /// Each `__global__` that the preprocessor has let through.
  std::vector<clang::SourceLocation> Keywords;
  /// The user's functions that the checks have seen.
  llvm::DenseSet<const clang::FunctionDecl *> Analysed;

  /// The launch record's entries for its kernels. Their places are not set.
  std::vector<std::pair<clang::SourceLocation, RecordedUse>> Recorded;

  /// What it knows of other units' kernels, and of its own functions.
  Summaries Offered;
  /// The symbols of kernels and callees that other units may know more of.
  std::set<std::string> WantedLaunches, WantedFunctions;
};

} // namespace warplint

#endif
