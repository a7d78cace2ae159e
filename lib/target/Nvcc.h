// Thresholds of nvcc 13.0 for sm_90. NVIDIA documents none of them: each was
// found by compiling kernels on both sides of it. Fitted.def has those that
// show only in the statistics of many kernels.

#ifndef WARPLINT_TARGET_NVCC_H
#define WARPLINT_TARGET_NVCC_H

#include <cstdint>

namespace warplint {

/// nvcc starts by copying a kernel parameter up to this size, and indexes the
/// copy.
constexpr int64_t MaxCopiedParameterBytes = 128;

/// ptxas raises a lower limit on a thread's registers to this.
constexpr int64_t MinThreadRegisters = 24;

/// `#pragma unroll` unrolls a loop whose trip count is only bounded up to this.
constexpr int64_t MaxBoundedUnrollTrips = 256;

/// ptxas weighs a loop that is still rolled as this many iterations.
constexpr double PtxasLoopTrips = 16;
/// It repeats a joined loop body that has no branch two or four times.
constexpr int64_t PtxasBodyRepeats = 3;
/// It replaces the run-time indices of no longer array by selects.
constexpr int64_t MaxSelectLength = 128;
/// It does so for a table of constants up to this length that no loop fills.
constexpr int64_t MaxImmediateTable = 16;
/// From this length on, it often uses memory where selects seem cheaper.
constexpr int64_t MinDoubtfulLength = 8;

/// What a `double` function of that library costs, in conversions between
/// `float` and `double`. From the harness's double-promotion/function case.
constexpr int64_t DoubleCallConversions = 8;

/// nvcc rejects `__grid_constant__` below this. From the Programming Guide.
constexpr unsigned MinGridConstantArchitecture = 70;
/// A unit is parsed for its newest architecture. If it is also built for one
/// below that limit, this macro holds that one's `__CUDA_ARCH__`.
constexpr const char *OldestArchitectureMacro = "__WARPLINT_OLDEST_ARCH__";

/// Defined if the command names no architecture, or only CMake's default.
constexpr const char *NoArchitectureMacro = "__WARPLINT_NO_ARCH__";

/// Macros that stand for `--restrict` and `-maxrregcount`.
constexpr const char *RestrictMacro = "__WARPLINT_RESTRICT__";
constexpr const char *MaxRegistersMacro = "__WARPLINT_MAX_REGISTERS__";
/// What .warplint.yaml states of kernels, as in "scan:typical+n=64;scan:...".
constexpr const char *StatedMacro = "__WARPLINT_STATED__";
/// The path of the launch record that it names, in hexadecimal.
constexpr const char *LaunchesMacro = "__WARPLINT_LAUNCHES__";

} // namespace warplint

#endif
