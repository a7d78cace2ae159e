// Times launches with CUDA events. tools/gains/time_pairs.cuh uses it too.

#ifndef WARPLINT_VALIDATION_GPU_TIMER_CUH
#define WARPLINT_VALIDATION_GPU_TIMER_CUH

#include "gpu/Check.cuh"

#include <memory>
#include <vector>

namespace warplint::validate {

/// The milliseconds of `Launch(0)` to `Launch(Count - 1)`. Queue other work
/// first, so that they wait behind it and the host's own pace is not timed.
template <class Launcher>
std::vector<double> timeLaunches(size_t Count, Launcher Launch) {
  using Event = std::unique_ptr<CUevent_st, cudaError_t (*)(cudaEvent_t)>;
  std::vector<Event> Marks;
  for (size_t I = 0; I <= Count; ++I) {
    if (I)
      Launch(I - 1);
    cudaEvent_t Handle;
    check(cudaEventCreate(&Handle), "creating an event");
    Marks.emplace_back(Handle, cudaEventDestroy);
    check(cudaEventRecord(Handle), "recording an event");
  }
  finishLaunches();
  std::vector<double> Times;
  for (size_t I = 0; I < Count; ++I) {
    float Time = 0;
    check(cudaEventElapsedTime(&Time, Marks[I].get(), Marks[I + 1].get()),
          "reading an event");
    Times.push_back(Time);
  }
  return Times;
}

} // namespace warplint::validate

#endif // WARPLINT_VALIDATION_GPU_TIMER_CUH
