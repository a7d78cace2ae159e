// What a launch record says of a kernel, and what a trial says of an edit.

#ifndef WARPLINT_FINDING_USAGE_H
#define WARPLINT_FINDING_USAGE_H

#include "finding/Location.h"
#include "wire/Messages.h"
#include "llvm/ADT/StringRef.h"

namespace warplint {

/// Of several instantiations, the greatest speaks.
enum class Presence : uint8_t {
  NoRecord,
  NeverRan,
  /// It has changed since the record was made.
  OtherParameters,
  OtherLaunches,
  Ran
};

/// One entry of a record.
struct Usage {
  std::string Name;
  uint64_t Launches = 0, Nanoseconds = 0;
  /// Of all kernels' time.
  double Share = 0;
  /// The part of its own time that a fix should save.
  double Saves = 0;
};

struct RecordMatch {
  Presence Is = Presence::NoRecord;
  /// Those that it has matched, stale or not.
  std::vector<Usage> Entries;
};

struct RecordedUse {
  Usage Took;
  /// NoRecord if no unit has its source.
  Presence Is = Presence::NoRecord;
  Location At;
  /// The part of the GPU that its heaviest launch needs most; "" if the model
  /// cannot account for its time.
  std::string Bound;

  bool isStale() const {
    return Is != Presence::Ran && Is != Presence::NoRecord;
  }
};

/// One edit, in one instantiation of a kernel.
struct TriedEdit {
  std::string Kernel, Edit;
  /// The finding's; "" for the user's own patch.
  std::string Check, Fingerprint;
  Location At;
  /// Each is zero if there is none.
  double Predicted = 0, Measured = 0;
  /// Of the launches that were tried, in nanoseconds.
  wire::Times Took;
  /// In the whole run; negative if it is slower.
  double SavedNanoseconds = 0, SavedShare = 0;
  wire::Results Are = wire::Results::NotTried;
  std::string Why;
  /// Why some other launch of it was refused, if one was.
  std::string Untried;
  bool Applied = false;

  std::string reason() const {
    return Untried.empty() ? Why
                           : Why + (Why.empty() ? "" : "; ") +
                                 "another launch was not tried, as " + Untried;
  }
};

/// Such as "no evidence".
inline llvm::StringRef nameOf(wire::Results Are) {
  static constexpr std::array Names = {"not tried", "no evidence", "identical",
                                       "close",     "unstable",    "different",
                                       "faults"};
  return Names[static_cast<size_t>(Are)];
}

} // namespace warplint

#endif
