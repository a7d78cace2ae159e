// nvcc adds up the lanes of an integer atomic by itself.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

__global__ void flagged(const float *In, int *Total) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  if (In[Thread] < 0.5f)
    atomicAdd(Total, 1);
}

__global__ void fixed(const float *In, int *Total) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  const int Votes = __popc(__ballot_sync(~0u, In[Thread] < 0.5f));
  if (threadIdx.x % 32 == 0)
    atomicAdd(Total, Votes);
}

void setUp(Bench &B) {
  const int Threads = 1 << 22;
  const auto In = B.randomFloats(Threads);
  const auto Total = B.randomInts(1, 1);
  B.flagged(flagged, [=] { flagged<<<Threads / 256, 256>>>(In, Total); });
  B.fixed(fixed, [=] { fixed<<<Threads / 256, 256>>>(In, Total); });
  B.expect(Total, [=](int) {
    double Sum = Total.at(0);
    for (int I = 0; I < Threads; ++I)
      Sum += In.at(I) < 0.5f;
    return Sum;
  });
}

} // namespace

WARPLINT_CASE("cuda-atomic-contention", Tier::Silent, "one count for the grid",
              "a ballot", setUp);
