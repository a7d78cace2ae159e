// What a kernel's streams move between the caches and DRAM.
//
// Each cache is asked one question for each loop: does what all its threads
// touch in one trip fit? In `sum += x[t * 64 + i]`, a trip touches one line for
// each thread, which is 256 KiB for 2,048 resident threads. As far as that fits
// L1, the next trips hit; for the rest, each fetches its sector from L2 again.

#ifndef WARPLINT_COST_TRAFFIC_H
#define WARPLINT_COST_TRAFFIC_H

#include "cost/Workload.h"

namespace warplint {

/// For one stream, over the whole launch.
struct Moved {
  /// The instructions of all warps.
  double Instructions = 0;
  /// Between L1 and L2.
  double Sectors = 0, Lines = 0;
  double DramBytes = 0;
  /// For an atomic, how many queue at one line.
  double Queue = 0;
};

/// Data is fetched again unless all that is used in between fits the cache.
/// \p Resident is the blocks that a multiprocessor holds at once.
std::vector<Moved> trafficOf(const Workload &Counts, const Gpu &On,
                             double Resident);

} // namespace warplint

#endif
