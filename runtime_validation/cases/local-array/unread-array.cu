// An optimised build drops an array that nothing reads, but a debug build
// reserves its frame. This file is compiled with -G.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

__global__ void flagged(const float *In, float *Out) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  float Leftover[1024];
  Out[Thread] = 2 * In[Thread];
}

__global__ void fixed(const float *In, float *Out) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  Out[Thread] = 2 * In[Thread];
}

void setUp(Bench &B) {
  const int Threads = B.threads(2 * sizeof(float));
  const auto In = B.randomFloats(Threads);
  const auto Out = B.output<float>(Threads);
  B.claimMemory();
  B.flagged(flagged, [=] { flagged<<<Threads / 256, 256>>>(In, Out); });
  B.fixed(fixed, [=] { fixed<<<Threads / 256, 256>>>(In, Out); });
  B.expect(Out, [=](int Thread) { return 2 * In.at(Thread); });
}

} // namespace

WARPLINT_CASE("cuda-local-array", Tier::Default, "float[1024], never read, -G",
              "delete it", setUp);
