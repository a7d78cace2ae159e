// Which per-thread arrays nvcc puts in local memory, and why.
//
// Registers cannot be indexed. So an array stays in them only if unrolling
// makes each index a constant, or ptxas finds selects cheaper (Selects.h), and
// if it fits. In `for (i = 0; i < n; ++i) a[i] = 0`, `n` keeps the loop rolled,
// and the cause is RolledLoop; in `a[key]` it is RunTimeIndex.

#ifndef WARPLINT_NVCC_LOCALARRAYS_H
#define WARPLINT_NVCC_LOCALARRAYS_H

#include "model/KernelModel.h"

namespace warplint {

struct LocalArray {
  /// Those before PointedAt are surely in local memory.
  enum class Cause : uint8_t {
    RunTimeIndex,
    RolledLoop,
    Compared, ///< A loop stores where its counter equals a run-time value.

    Escape,
    Spill,
    Unexplained, ///< The frame that ptxas reports has it.
    PointedAt,   ///< The model has lost its address.
    NeverRead,   ///< Not in local memory, unless the build is unoptimised.
  };

  /// An array, or a record that has one.
  const Object *Storage = nullptr;
  Cause Why = Cause::NeverRead;
  /// Selects seem cheaper, but ptxas often decides otherwise.
  bool InDoubt = false;
  /// The accesses or escapes that are the cause.
  std::vector<Point> Sites;
  /// Every loop that would have to unroll, in program order.
  std::vector<const Loop *> Rolled;
  const Escape *Escaped = nullptr;
  /// For Spill, the bytes of registers that a thread can have.
  int64_t RegisterBytes = 0;
  /// Its bytes and those of the arrays that are in local memory with it.
  int64_t FrameBytes = 0;
};

/// Places the \p Wanted variables that have an array. Leaves out those that
/// stay in registers.
std::vector<LocalArray>
placeArrays(const KernelModel &Model,
            llvm::function_ref<bool(const Object &)> Wanted);

/// The same for all but the parameters.
const std::vector<LocalArray> &localArraysOf(const KernelModel &Model);

/// Whether \p A seems never to be read, but code that this compilation leaves
/// out names it. That is slow to find out.
bool isReadInHiddenCode(const LocalArray &A, const KernelModel &Model);

} // namespace warplint

#endif
