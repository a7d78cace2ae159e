// A kernel's time on one GPU.

#ifndef WARPLINT_COST_TIME_H
#define WARPLINT_COST_TIME_H

#include "cost/Workload.h"

namespace warplint {

struct Time {
  enum Bound : uint8_t {
    Issue,
    Fp64,
    Special,
    L1,
    Constant,
    L2,
    Dram,
    Atomics,
    Latency,
    Launch,
    Host,
    Bounds
  };

  /// In nanoseconds, what the kernel would take if each were all that it needs.
  std::array<double, Bounds> By = {};
  double Total = 0;
  /// The warps that a multiprocessor holds at once.
  double Resident = 0;

  Bound bound() const {
    return static_cast<Bound>(llvm::max_element(By) - By.begin());
  }
};

llvm::StringRef nameOf(Time::Bound B);

/// A smooth maximum of the bounds, plus a launch.
Time estimateTime(const Workload &Counts, const Gpu &On);

} // namespace warplint

#endif
