// A few warps on each multiprocessor cannot hide the time that a load takes.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

__global__ void flagged(const float *In, float *Out, int Count) {
  for (int I = blockIdx.x * blockDim.x + threadIdx.x; I < Count;
       I += gridDim.x * blockDim.x)
    Out[I] = 2 * In[I];
}

__global__ void fixed(const float *In, float *Out, int Count) {
  for (int I = blockIdx.x * blockDim.x + threadIdx.x; I < Count;
       I += gridDim.x * blockDim.x)
    Out[I] = 2 * In[I];
}

void setUp(Bench &B) {
  const int Count = B.threads(2 * sizeof(float));
  const auto In = B.randomFloats(Count);
  const auto Out = B.output<float>(Count);
  const int Blocks = 8 * B.multiprocessors();
  B.flagged(flagged, [=] { flagged<<<120, 256>>>(In, Out, Count); });
  B.fixed(fixed, [=] { fixed<<<Blocks, 256>>>(In, Out, Count); });
  B.expect(Out, [=](int I) { return 2 * In.at(I); });
}

} // namespace

WARPLINT_CASE("cuda-underfilled-launch", Tier::Default,
              "grid-stride loop, 120 blocks", "fill the GPU", setUp);
