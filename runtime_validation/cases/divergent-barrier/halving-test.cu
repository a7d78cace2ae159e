// The upper threads run ahead to the last barrier, which releases them early.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

__global__ void flagged(const int *In, int *Out) {
  __shared__ int Part[256];
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  Part[threadIdx.x] = In[Thread];
  __syncthreads();
  for (unsigned Gap = 128; Gap >= 32; Gap /= 2) {
    if (threadIdx.x < Gap) {
      Part[threadIdx.x] += Part[threadIdx.x + Gap];
      __syncthreads();
    }
  }
  __syncthreads();
  Out[Thread] = Part[0];
}

__global__ void fixed(const int *In, int *Out) {
  __shared__ int Part[256];
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  Part[threadIdx.x] = In[Thread];
  __syncthreads();
  for (unsigned Gap = 128; Gap >= 32; Gap /= 2) {
    if (threadIdx.x < Gap)
      Part[threadIdx.x] += Part[threadIdx.x + Gap];
    __syncthreads();
  }
  __syncthreads();
  Out[Thread] = Part[0];
}

void setUp(Bench &B) {
  const int Threads = B.threads(2 * sizeof(int));
  const auto In = B.randomInts(Threads, 1000);
  const auto Out = B.output<int>(Threads);
  B.claimWrongResult();
  B.flagged(flagged, [=] { flagged<<<Threads / 256, 256>>>(In, Out); });
  B.fixed(fixed, [=] { fixed<<<Threads / 256, 256>>>(In, Out); });
  B.expect(Out, [=](int I) {
    int Sum = 0;
    for (int K = 0; K < 256; K += 32)
      Sum += In.at(I / 256 * 256 + K);
    return Sum;
  });
}

} // namespace

WARPLINT_CASE("cuda-divergent-barrier", Tier::Default,
              "a barrier under a test of the thread",
              "the barrier after the test", setUp);
