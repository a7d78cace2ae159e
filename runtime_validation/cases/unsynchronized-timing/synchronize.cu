// A launch returns before its kernel has run, so the clock sees the same few
// microseconds whatever the kernel does.

#include "cases/Reference.cuh"

#include <chrono>

using namespace warplint::validate;

namespace {

__device__ void series(const float *In, float *Out, int Steps) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  const float X = In[Thread];
  float Value = 0;
  for (int Step = 0; Step < Steps; ++Step)
    Value = fmaf(Value, X, 1.0f);
  Out[Thread] = Value;
}

__global__ void flagged(const float *In, float *Out, int Steps) {
  series(In, Out, Steps);
}

__global__ void fixed(const float *In, float *Out, int Steps) {
  series(In, Out, Steps);
}

using Clock = std::chrono::steady_clock;
using Milliseconds = std::chrono::duration<double, std::milli>;

double timeFlagged(const float *In, float *Out, int Threads, int Steps) {
  const auto Start = Clock::now();
  flagged<<<Threads / 256, 256>>>(In, Out, Steps);
  const auto Stop = Clock::now();
  return Milliseconds(Stop - Start).count();
}

double timeFixed(const float *In, float *Out, int Threads, int Steps) {
  const auto Start = Clock::now();
  fixed<<<Threads / 256, 256>>>(In, Out, Steps);
  cudaDeviceSynchronize();
  const auto Stop = Clock::now();
  return Milliseconds(Stop - Start).count();
}

void setUp(Bench &B) {
  const int Steps = 1024;
  const int Threads = B.threads(2 * sizeof(float));
  const auto In = B.randomFloats(Threads);
  const auto Out = B.output<float>(Threads);
  B.claimGrowth(Steps);
  B.flagged(flagged,
            [=](int Work) { return timeFlagged(In, Out, Threads, Work); });
  B.fixed(fixed, [=](int Work) { return timeFixed(In, Out, Threads, Work); });
  B.expect(Out,
           [=](int Thread) { return geometricSeries(In.at(Thread), Steps); });
}

} // namespace

WARPLINT_CASE("cuda-unsynchronized-timing", Tier::Default,
              "host clock, no wait", "synchronize first", setUp);
