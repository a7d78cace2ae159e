// Which per-thread arrays nvcc puts in local memory, and why.

#ifndef WARPLINT_ANALYSIS_LOCALARRAYS_H
#define WARPLINT_ANALYSIS_LOCALARRAYS_H

#include "analysis/KernelModel.h"

namespace warplint {

struct LocalArray {
  enum class Cause : uint8_t {
    RunTimeIndex,
    RolledLoop,
    Escape,
    Spill,
    NeverRead, ///< Not in local memory, unless the build is unoptimised.
  };

  /// An array, or a record that has one.
  const Object *Storage = nullptr;
  Cause Why = Cause::NeverRead;
  /// The accesses or escapes that are the cause.
  std::vector<Point> Sites;
  const Loop *Rolled = nullptr;
  const Escape *Escaped = nullptr;
  /// For Spill, the bytes of registers that a thread can have.
  int64_t RegisterBytes = 0;
  /// Its bytes and those of the arrays that are in local memory with it.
  int64_t FrameBytes = 0;
};

/// Leaves out arrays that stay in registers, and those that are in doubt.
std::vector<LocalArray> findLocalArrays(const KernelModel &Model);

} // namespace warplint

#endif
