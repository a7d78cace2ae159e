// What to do about a finding, and what that should gain.

#ifndef WARPLINT_FINDING_SUGGESTION_H
#define WARPLINT_FINDING_SUGGESTION_H

#include "finding/Location.h"
#include "llvm/ADT/STLExtras.h"
#include <vector>

namespace warplint {

struct Estimate {
  /// What the kernel would take if one part of the GPU were all that it needs.
  struct Bound {
    std::string Name;
    /// In microseconds.
    double Before = 0, After = 0;
  };

  /// Zero if there is no estimate.
  double Gain = 0;
  /// If the sizes are guessed, Gain is that of a large problem, and this of a
  /// small one. Otherwise zero.
  double IfSmall = 0;
  /// Of all the edits that are advised for the kernel, and their number.
  double OfPlan = 0;
  unsigned PlanEdits = 0;
  /// Why there is none, if one was sought.
  std::string Missing;
  /// Without the kernel's other fixes, if Gain needs some; otherwise zero.
  double Alone = 0;
  /// The share of the time as written that those leave.
  double Remaining = 1;
  /// Of the kernel's recorded time, the part that it saves; zero unless the
  /// launches are a record's.
  double Saves = 0;
  /// The recorded time of the launch that Total is of, in microseconds.
  double Recorded = 0;
  /// Their findings, each with the name of its check; at most two of a check.
  std::vector<Note> Needs;
  std::string Gpu;
  bool GpuMeasured = false;
  /// The times are those of a loop on the host, and not of one launch.
  bool OfHostLoop = false;
  Bound Total;
  std::vector<Bound> Bounds;
  /// The sizes that were guessed, as in "a grid that fills the GPU".
  std::vector<std::string> Assumptions;

  /// The part that takes longest, before or after.
  const std::string &bound(double Bound::*When) const {
    return llvm::max_element(Bounds,
                             [&](const Bound &A, const Bound &B) {
                               return A.*When < B.*When;
                             })
        ->Name;
  }
};

struct Suggestion {
  /// Its name in the JSON report.
  std::string Remedy;
  std::vector<Note> Advice;
  Estimate Pays;
};

} // namespace warplint

#endif
