// Global loads that every thread of a block makes from one address.

#ifndef WARPLINT_CHECKS_BLOCK_UNIFORM_LOAD_UNIFORMLOADS_H
#define WARPLINT_CHECKS_BLOCK_UNIFORM_LOAD_UNIFORMLOADS_H

#include "model/KernelModel.h"

namespace warplint {

struct UniformLoad {
  enum class Form : uint8_t {
    Single, ///< Made once, or hoisted by the compiler.
    Sweep,  ///< InLoop steps through a table.
    Reload, ///< InLoop loads it again, because Aliasing may have changed it.
  };

  const Access *MemOp = nullptr;
  Form Is = Form::Single;
  const Loop *InLoop = nullptr;
  const Access *Aliasing = nullptr;

  /// The most iterations that InLoop makes in any launch, if that is known.
  std::optional<int64_t> Trips = std::nullopt;

  /// The rest describes one iteration of InLoop, with its unrolled inner loops.
  int64_t Loads = 0;
  int64_t Operations = 0;
  /// It waits for something slower than these loads: per-thread global data, a
  /// barrier, or an inner loop.
  bool Streams = false;
};

std::vector<UniformLoad> findUniformLoads(const KernelModel &Model);

} // namespace warplint

#endif
