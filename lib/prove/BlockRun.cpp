#include "prove/BlockRun.h"
#include "llvm/Support/SaveAndRestore.h"

namespace warplint {

/// A loop with a run-time bound is left after this many trips. If earlier
/// choices rule that out, it is cut after the second number.
constexpr int64_t ChosenTrips = 2, MaxChosenTrips = 8;
/// One loop may use this part of the work that is left.
constexpr int64_t LoopShare = 4;

class BlockRun::LoopRun {
public:
  LoopRun(BlockRun &Owner, const Loop &L, Threads Entering)
      : Owner(Owner), Values(Owner.Values), L(L), Body(Owner.Plan.bodyOf(&L)),
        Running(std::move(Entering)), Carried(Body.Phis.size()),
        Results(Body.Results.size()) {}

  void run() {
    const int64_t Limit =
        Values.Work + (Owner.Budget - Values.Work) / LoopShare;
    // Leaving would fix the bound, and so the size of whatever else uses it.
    const bool MustLeave = Body.HasBarrier || !Body.Results.empty();
    const Value *Test =
        L.Continues->is(Op::LogicalAnd) ? L.Continues->lhs() : L.Continues;
    for (const auto &[Phi, Held] : llvm::zip(Body.Phis, Carried))
      Held = Values.evaluate(Phi->initial());

    // An outer loop must not push an open bound further on each of its trips.
    int64_t Chosen = MustLeave ? 0 : Owner.ChosenSoFar.lookup(&L);
    for (int64_t Trip = 0; !Running.none() && !Owner.isOver(); ++Trip) {
      if (Trip >= ChosenTrips &&
          (!Running.has(Reach::Yes) || Values.Work > Limit ||
           Chosen > (MustLeave ? MaxChosenTrips : ChosenTrips)))
        break;
      if (Trip == ChosenTrips && MustLeave)
        Values.Wishes[Test] = false;
      Chosen += runTrip(Trip);
    }
    Owner.ChosenSoFar[&L] = Chosen;
    if (MustLeave)
      Values.Wishes.erase(Test);
    finish();
  }

private:
  /// Returns whether going on took a choice.
  bool runTrip(int64_t Trip) {
    const unsigned Before = Values.Chosen.made();
    Values.startTrip(L);
    Values.define(L.Counter).setKnown(Trip);
    for (const auto &[Phi, Held] : llvm::zip(Body.Phis, Carried))
      std::swap(Values.define(Phi), Held);
    Owner.runBody(Body, Running);

    const BlockValue &Goes = Values.evaluate(L.Continues);
    const bool Chose =
        Goes.Rests.Level != Trust::Fact && Values.Chosen.made() > Before;
    if (!Goes.is(1))
      keepResults(Goes);
    Running = Running.where(Goes);
    Running.Rests = Running.Rests | Goes.Rests.repeated();
    if (!Running.none())
      for (const auto &[Phi, Held] : llvm::zip(Body.Phis, Carried)) {
        const Reliance Start = Values.evaluate(Phi).Rests;
        Held = Values.evaluate(Phi->next());
        if (Held.Rests.Choices != Start.Choices || Trip > 0)
          Held.Rests = Held.Rests.repeated();
      }
    return Chose;
  }

  /// A thread that may or may not be running gets an unknown result.
  BlockValue runningAsCondition() {
    const uint64_t Name = Values.newSymbol();
    const PerThread<Reach> &Come = Running.Come;
    BlockValue Is;
    Is.Number.fill(Come.size(),
                   [&](size_t T) { return Come[T] == Reach::Yes; });
    Is.Symbol.fill(Values.Setup.threads(), [&](size_t T) -> uint64_t {
      return Come[T] == Reach::Yes || Come[T] == Reach::No ? 0
                                                           : symbolFor(Name, T);
    });
    Is.From = Running.has(Reach::Unknown) ? Origin::Lost : Origin::Input;
    return Is;
  }

  void keepResults(const BlockValue &Goes) {
    if (Results.empty())
      return;
    const BlockValue Runs = runningAsCondition();
    for (const auto &[After, Held] : llvm::zip(Body.Results, Results)) {
      const BlockValue &Now = Values.evaluate(After->operand());
      if (!Left || Running.Come.isAll(Reach::Yes))
        Held = Now;
      else
        selectValues(Runs, Now, BlockValue(Held), Held);
      Held.Rests = Held.Rests | Goes.Rests.repeated() | Running.Rests;
    }
    Left = true;
  }

  void finish() {
    if (!Running.none())
      Owner.Watcher.skipped(Body);
    for (const auto &[After, Held] : llvm::zip(Body.Results, Results)) {
      if (Running.none()) {
        Values.define(After) = std::move(Held);
        continue;
      }
      BlockValue Unknown;
      Values.lose(Unknown);
      if (Left && !Running.Come.isUniform())
        selectValues(runningAsCondition(), Unknown, Held, Values.define(After));
      else
        Values.define(After) = Unknown;
    }
  }

  BlockRun &Owner;
  BlockEvaluator &Values;
  const Loop &L;
  const Schedule::Body &Body;
  Threads Running;
  /// For each of the body's Phis and Results.
  std::vector<BlockValue> Carried, Results;
  bool Left = false;
};

void BlockRun::aimAt(const Point &P) {
  for (const Value *Guard = P.Guard; Guard; Guard = Guard->outerGuard())
    for (const Value *Test : conjuncts(Guard->condition()))
      Values.Wishes[Test->is(Op::Not) ? Test->operand() : Test] =
          !Test->is(Op::Not);
}

Threads BlockRun::threadsAt(const Point &P, const Threads &Running,
                            bool Wanted) {
  return P.Guard ? Running.where(Values.evaluate(P.Guard, Wanted)) : Running;
}

void BlockRun::runBody(const Schedule::Body &Body, const Threads &Running) {
  const Point *Last = nullptr;
  Threads Here;
  for (const Schedule::Event &E : Body.Events) {
    const Point &At = E.at();
    if (isOver())
      return;
    if (E.Waits && E.Waits->Kind == SyncKind::Trap) {
      // Only its own test should fail: other code is under the same guards.
      if (At.Guard && At.Guard->outerGuard() &&
          Values.evaluate(At.Guard->outerGuard()).is(0))
        continue;
      const llvm::SaveAndRestore Whole(Values.Ragged, false);
      Trapped = threadsAt(At, Running, false).has(Reach::Yes);
      continue;
    }
    if (E.Touches && !Watcher.wants(*E.Touches))
      continue;
    if (!Last || Last->Guard != At.Guard) {
      Here = threadsAt(At, Running);
      Values.Work += static_cast<int64_t>(Here.Come.size());
    }
    Last = &At;
    if (Here.none())
      continue;
    Reached.insert(At.Order);
    if (E.Touches)
      Watcher.access(*E.Touches, Here);
    else if (E.Waits)
      Watcher.sync(*E.Waits, Here);
    else
      LoopRun(*this, *E.Repeats, Here).run();
  }
}

} // namespace warplint
