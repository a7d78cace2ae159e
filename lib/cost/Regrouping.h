// Remedies that share the same work among other threads.

#ifndef WARPLINT_COST_REGROUPING_H
#define WARPLINT_COST_REGROUPING_H

#include "cost/Workload.h"

namespace warplint {

/// What one thread did, a warp now does. Its lanes take consecutive trips.
void giveRowsToWarps(Workload &Counts, llvm::ArrayRef<const Loop *> Loops);

/// Blocks of less than a warp are joined into larger ones.
void fillBlocks(Workload &Counts);

/// Blocks of that \p Width become a warp wide, and keep their height if it
/// fits.
void widenBlocks(Workload &Counts, double Width);

/// More blocks, of up to \p MostThreads in all, share the trips of these
/// outermost loops.
void spreadLoops(Workload &Counts, llvm::ArrayRef<const Loop *> Loops,
                 double MostThreads);

/// Each thread takes so many neighbouring \p Elements of every buffer at once.
void coarsen(Workload &Counts, double Elements);

} // namespace warplint

#endif
