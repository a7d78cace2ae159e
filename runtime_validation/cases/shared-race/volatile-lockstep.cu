// Nothing promises that the lanes stay together, but here they do.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

__global__ void flagged(const int *In, int *Out) {
  __shared__ volatile int Part[64];
  Part[threadIdx.x] = In[blockIdx.x * blockDim.x + threadIdx.x];
  __syncthreads();
  if (threadIdx.x >= 32)
    return;
  for (unsigned Gap = 32; Gap; Gap /= 2) {
    Part[threadIdx.x] += Part[threadIdx.x + Gap];
  }
  if (threadIdx.x == 0)
    Out[blockIdx.x] = Part[0];
}

__global__ void fixed(const int *In, int *Out) {
  __shared__ int Part[64];
  Part[threadIdx.x] = In[blockIdx.x * blockDim.x + threadIdx.x];
  __syncthreads();
  if (threadIdx.x >= 32)
    return;
  for (unsigned Gap = 32; Gap; Gap /= 2) {
    if (threadIdx.x < Gap)
      Part[threadIdx.x] += Part[threadIdx.x + Gap];
    __syncwarp();
  }
  if (threadIdx.x == 0)
    Out[blockIdx.x] = Part[0];
}

void setUp(Bench &B) {
  const int Threads = B.threads(2 * sizeof(int));
  const auto In = B.randomInts(Threads, 1000);
  const auto Out = B.output<int>(Threads / 64);
  B.claimWrongResult();
  B.flagged(flagged, [=] { flagged<<<Threads / 64, 64>>>(In, Out); });
  B.fixed(fixed, [=] { fixed<<<Threads / 64, 64>>>(In, Out); });
  B.expect(Out, [=](int I) {
    int Sum = 0;
    for (int K = 0; K < 64; ++K)
      Sum += In.at(I * 64 + K);
    return Sum;
  });
}

} // namespace

WARPLINT_CASE("cuda-shared-race", Tier::Pedantic, "the same through volatile",
              "__syncwarp", setUp);
