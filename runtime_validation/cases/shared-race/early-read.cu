// A warp reads words that another has yet to write.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

__global__ void flagged(const int *In, int *Out) {
  __shared__ int Line[256];
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  Line[threadIdx.x] = In[Thread];
  Out[Thread] = Line[255 - threadIdx.x];
}

__global__ void fixed(const int *In, int *Out) {
  __shared__ int Line[256];
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  Line[threadIdx.x] = In[Thread];
  __syncthreads();
  Out[Thread] = Line[255 - threadIdx.x];
}

void setUp(Bench &B) {
  const int Threads = B.threads(2 * sizeof(int));
  const auto In = B.randomInts(Threads, 1000);
  const auto Out = B.output<int>(Threads);
  B.claimWrongResult();
  B.flagged(flagged, [=] { flagged<<<Threads / 256, 256>>>(In, Out); });
  B.fixed(fixed, [=] { fixed<<<Threads / 256, 256>>>(In, Out); });
  B.expect(Out, [=](int I) { return In.at(I ^ 255); });
}

} // namespace

WARPLINT_CASE("cuda-shared-race", Tier::Default, "no barrier after a fill",
              "a barrier", setUp);
