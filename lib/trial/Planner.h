// Answers a program that is about to launch a kernel with edits. An edit is
// compiled only then, as most kernels of a project never run.

#ifndef WARPLINT_TRIAL_PLANNER_H
#define WARPLINT_TRIAL_PLANNER_H

#include "driver/RunOptions.h"
#include "trace/Trace.h"
#include "trial/Admission.h"
#include "trial/Tally.h"

namespace warplint {

class EditTrials : public TrialPlanner {
public:
  /// All of these must outlive it.
  EditTrials(llvm::ArrayRef<Candidate> Edits, llvm::ArrayRef<Job> Jobs,
             llvm::ArrayRef<Outline> Outlines, const RunOptions &Run,
             const Sources &Files, bool Quiet)
      : Edits(Edits), Jobs(Jobs), Outlines(Outlines), Run(Run), Files(Files),
        Quiet(Quiet) {}

  Arguments editedKernels() const override;
  bool hasEdits(const LiveKernel &K) const override;
  wire::TrialPlan plan(const LiveKernel &K,
                       const wire::TrialRequest &Asked) override;
  void tried(const wire::Outcome &Found, LiveKernel::RowKey Row) override;

  /// The trial that has ended a process of this run, if any.
  const Attempt *ending() const { return Ending; }
  void startRun() { Ending = nullptr; }

  /// Adds the kernels that ran and were never offered.
  std::vector<TriedEdit> results(const LiveKernels &Ran, bool Interrupted);

private:
  /// A result, or why there is none.
  template <typename T> struct Cached {
    T Value;
    std::string Failure;
  };
  /// By unit, edit and architecture. The control has no edit.
  using BuildKey = std::tuple<size_t, const Candidate *, unsigned>;

  std::vector<size_t> attemptsFor(const LiveKernel &K);
  llvm::Error fill(wire::TrialPlan &Plan, const LiveKernel &K,
                   const wire::TrialRequest &Asked,
                   llvm::ArrayRef<size_t> Open);
  void build(const LiveKernel &K, size_t Unit, llvm::ArrayRef<size_t> Open);
  const Cached<std::vector<EditedUnit>> &editedUnits(const Candidate &C);

  const llvm::ArrayRef<Candidate> Edits;
  const llvm::ArrayRef<Job> Jobs;
  const llvm::ArrayRef<Outline> Outlines;
  const RunOptions &Run;
  const Sources &Files;
  const bool Quiet;

  std::deque<Attempt> Attempts;
  /// Those of the last plan.
  std::vector<size_t> Latest;
  const Attempt *Ending = nullptr;
  std::map<BuildKey, Cached<Cubin>> Builds;
  std::map<const Candidate *, Cached<std::vector<EditedUnit>>> Edited;
};

} // namespace warplint

#endif
