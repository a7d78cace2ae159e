#include "checks/shared-race/Barrier.h"
#include "engine/KernelCheck.h"
#include "engine/WitnessWording.h"
#include "prove/BugSearch.h"

namespace warplint {
namespace {

class SharedRaceCheck : public KernelCheck {
public:
  using KernelCheck::KernelCheck;

private:
  bool needsWitnesses() const override { return true; }

  void checkWitnesses(const KernelModel &Model,
                      const Witnesses &Seen) override {
    for (const Race &R : Seen.Races)
      report(describe(R, Model));
  }

  Warning describe(const Race &R, const KernelModel &Model) {
    const Access &First = *R.First.Makes, &Second = *R.Second.Makes;
    const std::string One = threadName(R, R.First.Thread),
                      Other = threadName(R, R.Second.Thread);
    Warning W = warningBetween(Second.At, First.At);
    W.Subject = R.Target->Name;
    W.Message =
        formatv("{0} {1} {2} here, while {3} may still {4} it", Other,
                verbFor(Second), wordName(R), One, verbFor(First).drop_back());
    noteInside(W, Second.At, First.At,
               formatv("{0} {1} it here", Other, verbFor(Second)));
    const bool EarlierTrip = First.At.Order > Second.At.Order;
    noteBetween(W, First.At, Second.At,
                formatv("{0} {1} it here{2}", One, verbFor(First),
                        EarlierTrip ? ", a trip earlier" : ""));
    noteInside(W, First.At, Second.At, "that access is here");
    noteBlock(W, R);
    if (R.IndexedByData)
      W.guess("an index that is loaded from memory can be zero");

    if (&First == &Second) {
      W.note(W.Location, "give each thread a word of its own, let one thread "
                         "write, or put __syncthreads() between the trips");
    } else if (First.At.Node == Second.At.Node && First.At.In == Second.At.In) {
      W.note(W.Location, "use an atomic, or let one thread do this");
    } else if (R.UpdatedBySeveral) {
      W.note(W.Location,
             "several threads make this update in place; let one do it before "
             "a barrier, or give each a copy of its own");
    } else if (R.isWithinWarp()) {
      W.note(W.Location, "the lanes of a warp need not run in step; put "
                         "__syncwarp() between the two, or __syncthreads() if "
                         "words pass between warps too");
      if ((First.Volatile && Second.Volatile) ||
          hasSync(Model.Syncs, SyncKind::Fence))
        W.Basis.Doubt = "it works for as long as the warp runs in step";
    } else {
      W.note(W.Location, "put __syncthreads() between the two");
      if (mayFix())
        W.Repair = addBarrier(R, Model, written());
    }
    return W;
  }
};

} // namespace

WARPLINT_DEFINE_CHECK(SharedRaceCheck)

} // namespace warplint
