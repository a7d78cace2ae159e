// One cause of one rule, as plain data. It needs no AST, so it can be cached
// and sent between processes. Its tier and its text are derived from it.

#ifndef WARPLINT_FINDING_FINDING_H
#define WARPLINT_FINDING_FINDING_H

#include "finding/Evidence.h"
#include "finding/Fix.h"
#include "finding/Tier.h"
#include "finding/Usage.h"
#include "llvm/ADT/StringRef.h"
#include <array>
#include <map>
#include <optional>

namespace warplint {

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

  bool operator<(const Exposure &Other) const {
    return std::tie(PerWarp, Warps) < std::tie(Other.PerWarp, Other.Warps);
  }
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

/// By name, what grows when a finding gets worse, such as "bytes". A baseline
/// records these, so a name must keep its meaning.
using Figures = std::map<std::string, int64_t>;

/// The instantiation of a template that a finding's message describes.
struct Instantiation {
  /// With its arguments. Empty if it is no template.
  std::string Name;
  /// How many of those in its unit have the finding, and how many there are.
  unsigned Having = 0, All = 0;
};

/// Findings that agree in this are ended by one edit.
struct EditKey {
  Location Function, At;
  /// Empty if the finding has an edit to itself.
  std::string Remedy;
};

struct Finding {
  // Which one it is. The first three are the same in every unit that has it.
  std::string Check;
  /// The variable or buffer at fault.
  std::string Subject;
  Location Cause;
  std::string Function, Kernel;
  Location KernelAt;
  /// All that have it, sorted.
  std::vector<std::string> Kernels;
  Instantiation Instance;

  // What the rule has found.
  Location At;
  std::string Problem;
  std::vector<Note> Facts;
  /// What was assumed to find it. Those of a gain are in its Estimate.
  std::vector<Note> Guesses;
  /// The template, if it shows only under arguments that were guessed.
  Location Tried;
  std::vector<Location> Sites;
  Figures Size;
  Exposure Runs;
  Prediction Warp;
  Evidence ShownBy = Evidence::None;
  Grounds Basis;
  RecordMatch InRecord;

  // What to do.
  Suggestion Advised;
  /// One that gains more, but changes a layout that callers may depend on.
  Suggestion OtherLayout;
  Fix Repair;
  /// Edits that it does not advise, but that another instantiation may.
  std::vector<Fix> AlsoSuit;
  EditKey Joins;
  /// If one edit ends several causes, each as it would be alone.
  std::vector<Finding> Parts;

  // What the run adds.
  Policy Wanted;
  /// In a header that the settings leave out: it is only counted.
  bool Filtered = false;
  /// Names it in a way that outlasts edits. Set by assignFingerprints.
  std::string Fingerprint;
  /// Why the gate lets it through.
  std::vector<Note> Remarks;
  std::optional<Measurement> Measured;

  Tier tier() const { return tierOf(Basis, Advised.Pays, Wanted); }
  bool isPedantic() const { return tier() != Tier::Warning; }
  bool isBug() const { return Basis.Does == Harm::Bug && !isPedantic(); }
  bool isMasked() const { return tier() == Tier::Masked; }
  bool isHidden() const {
    return tier() > (Wanted.ShowsPedantic ? Tier::Pedantic : Tier::Warning);
  }
  double gain() const { return Advised.Pays.Gain; }
  /// Of all kernels' recorded time, the part that its fix should save.
  double savedShare() const {
    double Sum = 0;
    for (const Usage &U : InRecord.Entries)
      Sum += U.Share * U.Saves;
    return Sum;
  }
  /// What stays the same of it when its file is edited.
  std::array<std::string, 4> name() const {
    return {At.File, Function, Check, Subject};
  }
  llvm::ArrayRef<Finding> parts() const {
    return Parts.empty() ? llvm::ArrayRef(*this) : llvm::ArrayRef(Parts);
  }
  bool refuted() const { return Measured && Measured->Is == Verdict::Refuted; }
};

} // namespace warplint

#endif
