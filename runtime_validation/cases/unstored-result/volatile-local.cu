// No other thread can see a local variable, so ptxas deletes a store to it
// even when it is volatile.

#include "cases/Reference.cuh"
#include "gpu/ExpectKept.cuh"

using namespace warplint::validate;

namespace {

__global__ void flagged(const float *In, int Steps) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  const float X = In[Thread];
  float Value = 0;
  for (int Step = 0; Step < Steps; ++Step)
    Value = fmaf(Value, X, 1.0f);
  volatile float Sink = Value;
}

__global__ void fixed(const float *In, int Steps) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  const float X = In[Thread];
  float Value = 0;
  for (int Step = 0; Step < Steps; ++Step)
    Value = fmaf(Value, X, 1.0f);
  warplint::keep(Value);
}

void setUp(Bench &B) {
  const int Steps = 1024;
  const int Threads = B.threads(2 * sizeof(float));
  const auto In = B.randomFloats(Threads);
  B.claimGrowth(Steps);
  B.flagged(flagged,
            [=](int Work) { flagged<<<Threads / 256, 256>>>(In, Work); });
  B.fixed(fixed, [=](int Work) { fixed<<<Threads / 256, 256>>>(In, Work); });
  expectKept(B, Side::Fixed, geometricSeries(In.at(0), Steps));
}

} // namespace

WARPLINT_CASE("cuda-unstored-result", Tier::Default, "volatile local as a sink",
              "warplint::keep", setUp);
