// Runs one block through an exact model, with all its threads in step.
//
// Each event's guard says which threads get there. Where the input decides, it
// is chosen so that they do: a flag is set, a bounds test passes, and a loop
// makes two trips. A loop that would take too long is cut short, and what it
// leaves behind is then unknown.

#ifndef WARPLINT_PROVE_BLOCKRUN_H
#define WARPLINT_PROVE_BLOCKRUN_H

#include "prove/BlockEvaluator.h"

namespace warplint {

class BlockRun {
public:
  /// Looks for bugs in what a run does.
  class Monitor {
  public:
    virtual ~Monitor() = default;
    /// Whether to work out which threads make \p A.
    virtual bool wants(const Access & /*A*/) { return true; }
    virtual void access(const Access &A, const Threads &By) = 0;
    virtual void sync(const Sync & /*S*/, const Threads & /*By*/) {}
    /// The remaining trips of a loop with this body are not run.
    virtual void skipped(const Schedule::Body & /*Rest*/) {}
  };

  /// \p Budget is in the units of BlockEvaluator::Work.
  BlockRun(BlockEvaluator &Values, Monitor &Watcher, int64_t Budget)
      : Values(Values), Plan(Values.Plan), Watcher(Watcher), Budget(Budget) {}

  /// Makes the choices that lead to \p P, before any others.
  void aimAt(const Point &P);
  void run() { runBody(Plan.bodyOf(nullptr), {}); }
  /// By their Order, the events that some thread came to.
  const llvm::DenseSet<unsigned> &reached() const { return Reached; }
  /// Some thread has failed an assertion.
  bool trapped() const { return Trapped; }
  /// It has trapped, or used up its budget.
  bool isOver() const { return Trapped || Values.Work > Budget; }

private:
  class LoopRun;

  void runBody(const Schedule::Body &Body, const Threads &Running);
  Threads threadsAt(const Point &P, const Threads &Running, bool Wanted = true);

  BlockEvaluator &Values;
  const Schedule &Plan;
  Monitor &Watcher;
  const int64_t Budget;
  llvm::DenseSet<unsigned> Reached;
  bool Trapped = false;
  /// The trips of each loop that have taken a choice.
  llvm::DenseMap<const Loop *, int64_t> ChosenSoFar;
};

} // namespace warplint

#endif
