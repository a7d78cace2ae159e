// All that the rest of the program asks of the GPU, free of CUDA's headers.

#ifndef WARPLINT_VALIDATION_GPU_GPU_H
#define WARPLINT_VALIDATION_GPU_GPU_H

#include "core/Results.h"

namespace warplint::validate {

/// Starts the first visible GPU. Throws if there is none that can be used.
Machine openGpu();

/// Launches each kernel once, on little data, and compares every output with
/// the CPU's. Returns the first difference, or nothing.
std::string verify(SetUp Prepare, const Machine &Host);

/// Verifies both kernels, also at full size, and only then measures them.
Comparison measure(SetUp Prepare, const Machine &Host, size_t DataBytes);

/// What each unit of the GPU does in a nanosecond, and its latencies.
std::vector<Rate> measureRates(const Machine &Host);

} // namespace warplint::validate

#endif // WARPLINT_VALIDATION_GPU_GPU_H
