// Shared memory ends with its block, so a store that no thread reads is
// deleted, and the work with it.

#include "cases/Reference.cuh"

using namespace warplint::validate;

namespace {

__global__ void flagged(const float *In, int Steps) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  const float X = In[Thread];
  float Value = 0;
  for (int Step = 0; Step < Steps; ++Step)
    Value = fmaf(Value, X, 1.0f);
  __shared__ float Tile[256];
  Tile[threadIdx.x] = Value;
  __syncthreads();
}

__global__ void fixed(const float *In, float *Out, int Steps) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  const float X = In[Thread];
  float Value = 0;
  for (int Step = 0; Step < Steps; ++Step)
    Value = fmaf(Value, X, 1.0f);
  __shared__ float Tile[256];
  Tile[threadIdx.x] = Value;
  __syncthreads();
  Out[Thread] = Tile[threadIdx.x ^ 1];
}

void setUp(Bench &B) {
  const int Steps = 1024;
  const int Threads = B.threads(2 * sizeof(float));
  const auto In = B.randomFloats(Threads);
  const auto Out = B.output<float>(Threads);
  B.claimGrowth(Steps);
  B.flagged(flagged,
            [=](int Work) { flagged<<<Threads / 256, 256>>>(In, Work); });
  B.fixed(fixed,
          [=](int Work) { fixed<<<Threads / 256, 256>>>(In, Out, Work); });
  B.expect(Side::Fixed, Out, [=](int Thread) {
    return geometricSeries(In.at(Thread ^ 1), Steps);
  });
}

} // namespace

WARPLINT_CASE("cuda-unstored-result", Tier::Default,
              "stored to unread shared memory", "store it", setUp);
