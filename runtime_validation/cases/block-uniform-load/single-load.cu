// A warp's load of one address is one cached request. Sharing it across the
// block adds a barrier, which costs no less.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

__global__ void flagged(const float *Gains, const float *In, float *Out) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  Out[Thread] = In[Thread] * Gains[blockIdx.x];
}

__global__ void fixed(const float *Gains, const float *In, float *Out) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  __shared__ float Gain;
  if (threadIdx.x == 0)
    Gain = Gains[blockIdx.x];
  __syncthreads();
  Out[Thread] = In[Thread] * Gain;
}

void setUp(Bench &B) {
  const int Threads = B.threads(2 * sizeof(float));
  const auto Gains = B.randomFloats(Threads / 256);
  const auto In = B.randomFloats(Threads);
  const auto Out = B.output<float>(Threads);
  B.flagged(flagged, [=] { flagged<<<Threads / 256, 256>>>(Gains, In, Out); });
  B.fixed(fixed, [=] { fixed<<<Threads / 256, 256>>>(Gains, In, Out); });
  B.expect(Out, [=](int I) { return In.at(I) * Gains.at(I / 256); });
}

} // namespace

WARPLINT_CASE("cuda-block-uniform-load", Tier::Pedantic, "one load a thread",
              "thread 0, shared, barrier", setUp);
