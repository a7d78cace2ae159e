// Runs a kernel and its edits on the program's own memory, just before the
// program launches it, and puts that memory back.
//
//   original, 3 times   the right result, and how much it varies
//   control             warplint's build of the unedited source must agree
//   each edit, 3 times  its verdict
//   control and edit    in turn, for their times

#ifndef WARPLINT_INJECT_TRIAL_H
#define WARPLINT_INJECT_TRIAL_H

#include "inject/Kernels.h"
#include "inject/Snapshot.h"
#include <functional>

namespace warplint::inject {

struct TrialSetting {
  const Kernel &Of;
  const Launch &Made;
  const wire::TrialPlan &Plan;
  std::vector<Region> Memory;
  /// Gets the edits' outcomes in order. It must not return from one that Ends.
  std::function<void(wire::Outcome)> Report;
};

/// The GPU must be idle, and stay so. Throws a Refusal for the edits that it
/// has not reported, with the memory as it was.
void runTrial(const TrialSetting &Given);

} // namespace warplint::inject

#endif
