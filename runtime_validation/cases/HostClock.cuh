// For cases whose cost lies in host code.

#ifndef WARPLINT_VALIDATION_CASES_HOSTCLOCK_CUH
#define WARPLINT_VALIDATION_CASES_HOSTCLOCK_CUH

#include "gpu/Bench.cuh"

#include <chrono>

namespace warplint::validate {

/// A launch for Bench, which is timed until the device has done all of \p Run.
template <class F> auto byHostClock(F Run) {
  return [Run](int) {
    const auto Start = std::chrono::steady_clock::now();
    Run();
    check(cudaDeviceSynchronize(), "waiting for the loop");
    return std::chrono::duration<double, std::milli>(
               std::chrono::steady_clock::now() - Start)
        .count();
  };
}

} // namespace warplint::validate

#endif // WARPLINT_VALIDATION_CASES_HOSTCLOCK_CUH
