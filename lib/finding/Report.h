// The outcome of a run, apart from how it is printed.

#ifndef WARPLINT_FINDING_REPORT_H
#define WARPLINT_FINDING_REPORT_H

#include "finding/Evidence.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <array>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace warplint {

/// The file is canonical. Lines and columns count from 1, columns in bytes.
struct Location {
  std::string File;
  unsigned Line = 0, Column = 0;

  auto key() const { return std::tie(File, Line, Column); }
  bool operator<(const Location &Other) const { return key() < Other.key(); }
  bool operator==(const Location &Other) const { return key() == Other.key(); }
};

struct Note {
  Location At;
  std::string Message;

  auto key() const { return std::tie(At, Message); }
  bool operator<(const Note &Other) const { return key() < Other.key(); }
  bool operator==(const Note &Other) const { return key() == Other.key(); }
};

/// Replaces the bytes from Begin up to End, which lie at From and To.
struct Edit {
  Location From, To;
  unsigned Begin = 0, End = 0;
  std::string Text;
  /// Of the file as it was linted.
  uint64_t Checksum = 0;

  auto key() const { return std::tie(From.File, Begin, End, Text); }
  bool operator<(const Edit &Other) const { return key() < Other.key(); }
  bool operator==(const Edit &Other) const { return key() == Other.key(); }
};

struct Fix {
  std::string Description;
  /// What must hold for results to stay the same; empty if they always do.
  std::vector<std::string> Assumptions;
  /// Empty if there is no fix.
  std::vector<Edit> Edits;
  /// What stands in its way, if it was refused.
  Note Obstacle;

  bool isSafe() const { return Assumptions.empty(); }
  std::string assumption() const;
  std::string summary() const {
    return Description + (isSafe() ? "" : ", assuming that " + assumption());
  }
  void refuse(Note Why) { *this = {Description, {}, {}, std::move(Why)}; }
};

/// What the model expects of one warp, for the access that a message quotes.
struct Prediction {
  /// By lane, in bytes from a multiple of 128; -1 for a lane that takes no
  /// part. Empty for a check that predicts nothing of the kind.
  std::vector<int64_t> Offsets;
  unsigned Width = 0;
  /// Sectors in global memory, or wavefronts in shared memory.
  unsigned Actual = 0, Ideal = 0;
  bool Stores = false;

  double ratio() const { return static_cast<double>(Actual) / Ideal; }
};

/// How often the code at fault runs, whatever else its kernel does.
struct Exposure {
  /// Zero if it is not known.
  int64_t PerWarp = 0;
  /// Of a launch. Zero unless the source fixes that, and each loop's trips.
  int64_t Warps = 0;
};

/// What the cost model expects of a finding's fix.
struct Estimate {
  /// What the kernel would take if this were all that it needs.
  struct Unit {
    std::string Name;
    double Before = 0, After = 0;
  };

  /// Zero if there is no estimate.
  double Gain = 0;
  /// Without the kernel's other fixes, if Gain needs some; otherwise zero.
  double Alone = 0;
  /// The share of the time as written that those leave.
  double Remaining = 1;
  /// The checks that those belong to.
  std::vector<std::string> Needs;
  /// The way out by its name, and in words.
  std::string Remedy, Advice;
  std::string Gpu;
  bool GpuMeasured = false;
  /// Times are in microseconds.
  Unit Total;
  std::vector<Unit> Units;
  std::vector<std::string> Assumptions;

  /// The unit that takes longest, before or after.
  const std::string &bound(double Unit::*When) const;
};

/// In the order in which findings are ranked.
enum class Verdict : uint8_t { Confirmed, NotMeasurable, NotRun, Refuted };
llvm::StringRef nameOf(Verdict V);

/// What a profile shows of a finding.
struct Measurement {
  Verdict Is = Verdict::NotMeasurable;
  std::string Text;
  /// Actual over ideal sectors or wavefronts, where those were counted.
  std::optional<double> Ratio;
  /// The sectors or wavefronts that a fix would save in the profiled launches.
  uint64_t Waste = 0;
  /// Of its kernels in the whole program, if the profile has their times.
  uint64_t Launches = 0, KernelNs = 0, SavedNs = 0;

  std::string summary() const { return nameOf(Is).str() + ": " + Text; }
};

/// A line that a profile shows to be costly, and that no finding covers.
struct CostlyLine {
  Location At;
  std::string Kernel;
  Measurement Measured;
};

/// By name, what grows when a finding gets worse, such as "bytes".
using Figures = std::map<std::string, int64_t>;

/// What decides whether a finding is pedantic.
enum class Tier : uint8_t { Fixed, Gain, GainAndThresholds };

struct Finding {
  std::string Check;
  Location At;
  std::string Message, Kernel;
  /// All that have it, sorted. Kernel is the first that was seen.
  std::vector<std::string> Kernels;
  /// The variable or buffer at fault, and the function that it belongs to.
  std::string Subject, Function;
  /// With Check and Subject, what is the same in every unit that has it.
  Location Cause;
  /// The template, if it shows only under arguments that were guessed.
  Location Tried;
  /// What baselines that know no launchers call it, if that may differ.
  std::string FormerFile, FormerFunction, FormerSubject;
  Evidence ShownBy = Evidence::None;
  bool Pedantic = false;
  /// What the rule's thresholds alone would make Pedantic.
  bool Minor = false;
  Tier Decides = Tier::Fixed;
  /// The settings of its check ask for pedantic findings.
  bool ShownIfPedantic = false;
  /// Pedantic and not asked for: it is only counted.
  bool Hidden = false;
  /// The check that says more of the same cause, unless that is turned off. Its
  /// own, if the rest of the kernel makes it no finding at all.
  std::string ExplainedBy;
  /// In a header that the settings leave out: it is only counted.
  bool Filtered = false;
  Figures Size;
  Exposure Runs;
  std::vector<Location> Sites;
  std::vector<Note> Notes;
  Fix Repair;
  Prediction Warp;
  Estimate Pays;
  /// If one edit ends several causes, each as it would be alone.
  std::vector<Finding> Parts;
  /// Names it in a way that outlasts edits. Set by assignFingerprints.
  std::string Fingerprint;
  std::optional<Measurement> Measured;

  llvm::ArrayRef<Finding> parts() const {
    return Parts.empty() ? llvm::ArrayRef(*this) : llvm::ArrayRef(Parts);
  }
  bool refuted() const { return Measured && Measured->Is == Verdict::Refuted; }
};

enum class Status : uint8_t { Ok, Partial, Failed };
llvm::StringRef nameOf(Status S);

struct FileResult {
  std::string File;
  Status Outcome = Status::Ok;
  unsigned Kernels = 0, KernelsSkipped = 0;
  /// What was not analysed, and why.
  std::vector<Note> Gaps;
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
  std::vector<Finding> Findings;
  /// Those that ExplainedBy leaves out. An edit elsewhere may bring one up.
  std::vector<Finding> Latent;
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
  /// Only from `warplint confirm`, the costliest first.
  std::optional<std::vector<CostlyLine>> Unexplained;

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
/// they hold. Findings with one cause become one.
Report merge(std::vector<Report> Units);

/// By place; or by gain, the largest first and those with no estimate last.
void sortFindings(std::vector<Finding> &Findings, bool ByGain);

Report failedReport(llvm::StringRef File, std::string Reason);

} // namespace warplint

#endif
