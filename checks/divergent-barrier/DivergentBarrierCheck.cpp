#include "engine/KernelCheck.h"
#include "engine/WitnessWording.h"
#include "prove/Schedule.h"

namespace warplint {
namespace {

class DivergentBarrierCheck : public KernelCheck {
public:
  using KernelCheck::KernelCheck;

private:
  bool needsWitnesses() const override { return true; }

  void checkWitnesses(const KernelModel &, const Witnesses &Seen) override {
    for (const Divergence &D : Seen.Divergences)
      report(D.Later ? describeSkip(D) : describeExit(D));
  }

  static void noteInput(Warning &W, const Divergence &D) {
    noteBlock(W, D);
    if (D.Rests == Trust::Size)
      W.guess("a run-time bound can fall within a block");
  }

  static Warning describeSkip(const Divergence &D) {
    const Point &At = D.Skipped->At, &Later = D.Later->At;
    const std::string Absent = threadName(D, D.Absent),
                      Present = threadName(D, D.Present);
    const bool OfBlock = D.Skipped->Kind == SyncKind::Block;
    Warning W = warningBetween(At, Later);
    W.Message =
        OfBlock ? formatv("{0} waits at this barrier, while {1} skips it and "
                          "goes on to another",
                          Present, Absent)
                : formatv("{0} waits here for {1}, which its mask names and "
                          "which does not come",
                          Present, Absent);
    noteInside(W, At, Later, Present + " waits here");
    noteBetween(W, Later, At,
                Absent + " waits here instead" +
                    (Later.Order <= At.Order ? ", a trip later" : ""));
    noteInput(W, D);
    W.note(W.Location,
           OfBlock ? "let every thread reach the barrier, and guard only the "
                     "work around it"
                   : "let the whole warp get here, or name only the lanes that "
                     "do, with a mask from __ballot_sync");
    return W;
  }

  static Warning describeExit(const Divergence &D) {
    const Point &Store = D.Omitted->At, &Load = D.Reader.Makes->At;
    const std::string Reader = threadName(D, D.Reader.Thread);
    Warning W = warningBetween(Store, Load);
    W.Subject = D.Target->Name;
    W.Message = formatv("{0} skips this store and the barrier after it, so {1} "
                        "reads {2}, which nothing has written",
                        threadName(D, D.Absent), Reader, wordName(D));
    noteBetween(W, Load, Store, Reader + " reads it here");
    noteInput(W, D);
    // Hosts that launch such loops tend to see to it.
    for (const Loop *L = Store.InLoop; L; L = L->At.InLoop)
      if (D.Rests == Trust::Size && dependsOn(L->Continues, [](const Value *V) {
            return V->is(Op::ThreadIdx);
          }))
        W.Basis.Doubt =
            "the loop's bound may always be a multiple of the block";
    W.note(W.Location, "let every thread store its share and reach the "
                       "barrier, before any leaves");
    return W;
  }
};

} // namespace

WARPLINT_DEFINE_CHECK(DivergentBarrierCheck)

} // namespace warplint
