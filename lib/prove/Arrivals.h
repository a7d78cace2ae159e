// Counts the barriers that each thread has passed.
//
// The hardware matches arrivals, wherever in the code they are. So two accesses
// are unordered if their threads have passed equally many, and threads that
// come to one barrier with different counts have fallen out of step.

#ifndef WARPLINT_PROVE_ARRIVALS_H
#define WARPLINT_PROVE_ARRIVALS_H

#include "prove/BlockEvaluator.h"
#include "prove/Witness.h"

namespace warplint {

class Arrivals {
public:
  struct Time {
    uint32_t Block = 0, Warp = 0;
  };

  Arrivals(BlockEvaluator &Values, std::vector<Divergence> &Found)
      : Values(Values), Found(Found), Times(Values.Setup.threads()),
        Missed(Times.size()), Awaited(Times.size()) {}

  void arrive(const Sync &S, const Threads &By);
  /// Orders what has happened before all that follows, in the block or in each
  /// warp.
  void separate(bool WholeBlock);
  /// Barriers may have been passed unseen.
  void loseCount(bool WholeBlock);

  Time timeOf(int64_t Thread) const { return Times[Thread]; }
  /// Whether \p Thread could now come before what \p Other did at \p Then.
  bool isUnordered(int64_t Thread, int64_t Other, Time Then) const {
    return Thread != Other && Times[Thread].Block == Then.Block &&
           (Thread / WarpSize != Other / WarpSize ||
            Times[Thread].Warp == Then.Warp);
  }

  /// A barrier that a thread was not at, and one that was.
  struct Absence {
    const Sync *From = nullptr;
    int64_t Present = 0;
    Reliance Rests;
  };
  /// The first since it last came to one.
  const Absence &missedBy(int64_t Thread) const { return Missed[Thread]; }

private:
  void arriveInBlock(const Sync &S, const Threads &By);
  void arriveInWarp(const Sync &S, const Threads &By, int64_t First,
                    const BlockValue *Mask);
  void report(const Absence &Was, int64_t Absent, const Sync &Later,
              const Threads &By);

  BlockEvaluator &Values;
  std::vector<Divergence> &Found;
  std::vector<Time> Times;
  /// For barriers, and for the shuffles whose masks name the thread.
  std::vector<Absence> Missed, Awaited;
  uint32_t Latest = 0;
  bool CountIsLost = false;
};

} // namespace warplint

#endif
