// Turns CUDA's error codes into exceptions.

#ifndef WARPLINT_VALIDATION_GPU_CHECK_CUH
#define WARPLINT_VALIDATION_GPU_CHECK_CUH

#include "core/Error.h"

#include <cuda_runtime.h>

namespace warplint::validate {

inline void check(cudaError_t Code, const char *Doing,
                  ExitStatus Status = ExitStatus::RunFailed) {
  if (Code != cudaSuccess)
    throw Error(Status, std::string(Doing) + ": " + cudaGetErrorString(Code));
}

/// Waits for the kernels launched so far, and reports their errors.
inline void finishLaunches() {
  check(cudaGetLastError(), "launching a kernel");
  check(cudaDeviceSynchronize(), "running a kernel");
}

} // namespace warplint::validate

#endif // WARPLINT_VALIDATION_GPU_CHECK_CUH
