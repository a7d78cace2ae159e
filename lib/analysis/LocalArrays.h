// Which per-thread arrays nvcc puts in local memory, and why.

#ifndef WARPLINT_ANALYSIS_LOCALARRAYS_H
#define WARPLINT_ANALYSIS_LOCALARRAYS_H

#include "analysis/KernelModel.h"

namespace warplint {

struct LocalArray {
  enum class Cause : uint8_t {
    RunTimeIndex,
    RolledLoop,
    Compared, ///< A loop stores where its counter equals a run-time value.

    Escape,
    Spill,
    NeverRead, ///< Not in local memory, unless the build is unoptimised.
  };

  /// An array, or a record that has one.
  const Object *Storage = nullptr;
  Cause Why = Cause::NeverRead;
  /// The accesses or escapes that are the cause.
  std::vector<Point> Sites;
  /// Every loop that would have to unroll, in program order.
  std::vector<const Loop *> Rolled;
  const Escape *Escaped = nullptr;
  /// For a kernel's parameter, the first write to it.
  const Assignment *Written = nullptr;
  /// For Spill, the bytes of registers that a thread can have.
  int64_t RegisterBytes = 0;
  /// Its bytes and those of the arrays that are in local memory with it.
  int64_t FrameBytes = 0;
};

/// Leaves out arrays that stay in registers, and those that are in doubt.
std::vector<LocalArray> findLocalArrays(const KernelModel &Model);

/// The same for the kernel's by-value parameters, which nvcc reads in constant
/// memory unless it has a reason to copy them.
std::vector<LocalArray> findParameterCopies(const KernelModel &Model);

} // namespace warplint

#endif
