// The outcome of a run, apart from how it is printed.

#ifndef WARPLINT_FINDING_REPORT_H
#define WARPLINT_FINDING_REPORT_H

#include "finding/Finding.h"
#include "finding/Outline.h"

namespace warplint {

/// A line that a profile shows to be costly, and that no finding covers.
struct CostlyLine {
  Location At;
  std::string Kernel;
  Measurement Measured;
};

enum class Status : uint8_t { Ok, Partial, Failed };
llvm::StringRef nameOf(Status S);

struct FileResult {
  std::string File;
  Status Outcome = Status::Ok;
  unsigned Kernels = 0, KernelsSkipped = 0;
  /// What was not analysed, and why.
  std::vector<Note> Gaps;
  /// The kernels that were not searched for races and skipped barriers, and
  /// why.
  std::vector<Note> NotSearched;
  /// The Message is a header's name. One that no kernel can need is no gap.
  std::vector<Note> MissingHeaders;
  /// The flags that were inferred, and the build.ninja that others are from.
  std::vector<std::string> Inferred;
  std::string Ninja;
  /// To global and shared memory, and those whose address is known.
  unsigned Accesses = 0, AccessesKnown = 0;
  unsigned CallsWithoutBody = 0;
  /// Clang's errors, and the first that hides something of a kernel, if any.
  unsigned Errors = 0;
  Note FirstError;
  /// Rises with what only nvcc would reject.
  unsigned NvccErrors = 0;
  /// With `--compile`: why it failed, and the kernels that ptxas did not name.
  std::string NotCompiled;
  unsigned KernelsUnmatched = 0;
  /// A launch between two timers, if the unit is built with `-G`.
  Location TimedInDebugBuild;
  /// It has errors for want of names that only AMD's compiler has.
  bool UsesHip = false;

  std::string reason() const;
};

/// What one unit knows of a kernel's launches or of a device function.
struct Offer {
  std::string Symbol, Bytes;
  /// The symbols of the functions that it calls in turn.
  std::vector<std::string> Callees;
};

/// How one unit's report joins those of others.
struct Links {
  std::vector<Offer> Launches, Functions;
  std::vector<std::string> WantedLaunches, WantedFunctions;
};

struct Report {
  /// The hidden ones too.
  std::vector<Finding> Findings;
  std::vector<FileResult> Files;
  /// The user's functions that the checks have seen, each with its name.
  std::vector<Note> Analysed;
  /// Kernel templates that nothing instantiates, those that something does, and
  /// those of the first that were analysed with likely arguments.
  std::vector<Location> UnusedTemplates, UsedTemplates, TriedTemplates;
  /// Kernels that the preprocessor has dropped, and those that it has not.
  std::vector<Location> DroppedKernels, KeptKernels;
  /// GPU code of a kind that is not linted, and why. It does not fail a run.
  std::vector<Note> NotLinted;
  Links Linked;
  /// Only for `warplint dump`: each model in words or JSON, at its kernel.
  std::vector<Note> Models;
  /// Only from `warplint confirm`, the costliest first.
  std::optional<std::vector<CostlyLine>> Unexplained;
  /// The kernels of the launch record, if there is one.
  std::vector<RecordedUse> Recorded;
  /// Only for `warplint record` and `warplint try`.
  std::vector<Outline> Outlines;
  std::optional<std::vector<TriedEdit>> Trials;

  static constexpr std::array Places = {
      &Report::UnusedTemplates, &Report::UsedTemplates, &Report::TriedTemplates,
      &Report::DroppedKernels, &Report::KeptKernels};

  bool complete() const;
  /// Those of all files, each once, and a missing header only where it is first
  /// missed.
  std::vector<Note> gaps() const;
  /// Of a merged report.
  std::vector<Location> unanalysedTemplates() const;
};

/// Joins the reports of several units, in an order that depends only on what
/// they hold. Their findings go through `conclude`.
Report merge(std::vector<Report> Units);

/// For the last two, bugs come first, then the largest, and last those with no
/// estimate.
enum class SortKey : uint8_t { Place, Gain, SavedTime };
void sortFindings(std::vector<Finding> &Findings, SortKey By);

Report failedReport(llvm::StringRef File, std::string Reason);

} // namespace warplint

#endif
