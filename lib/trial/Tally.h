// The trials of each edit in each kernel, and what they add up to.

#ifndef WARPLINT_TRIAL_TALLY_H
#define WARPLINT_TRIAL_TALLY_H

#include "trace/LiveKernels.h"
#include "trial/Candidates.h"
#include <deque>

namespace warplint {

struct Attempt {
  const Candidate *Edit = nullptr;
  const LiveKernel *Kernel = nullptr;
  /// The greatest so far, and its reason.
  wire::Results Are = wire::Results::NotTried;
  std::string Why;
  /// The first reason for which a launch was not tried.
  std::string Refusal;
  /// It leaves this kernel's machine code and launch as they are.
  bool ChangesNothing = false;
  /// The program has asked for its trial, at a launch outside a graph.
  bool WasDue = false;
  std::vector<std::pair<LiveKernel::RowKey, wire::Outcome>> Timed;

  void add(const wire::Outcome &Found, LiveKernel::RowKey Row);
  void refuse(std::string Reason);
  /// Another trial could not change the verdict.
  bool isSettled() const { return Are >= wire::Results::Different; }
};

/// A row for each attempt, and for each of \p Edits that has none, with
/// \p Unreached as its reason. Those that save most come first.
std::vector<TriedEdit> tally(llvm::ArrayRef<Candidate> Edits,
                             const std::deque<Attempt> &Attempts,
                             const LiveKernels &Ran, llvm::StringRef Unreached);

/// Whether the edit of \p F gained, and gave the same results in every kernel
/// that ran; or with \p MayBeClose, close ones.
bool passedItsTrials(const Finding &F, llvm::ArrayRef<TriedEdit> Rows,
                     bool MayBeClose);

} // namespace warplint

#endif
