// A fast warp refills the tile while a slow one still reads it.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

__global__ void flagged(const int *In, int *Out) {
  __shared__ int Line[256];
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  const int Own = In[Thread];
  int Sum = 0;
  for (int Trip = 0; Trip < 16; ++Trip) {
    Line[threadIdx.x] = Own + Trip;
    __syncthreads();
    Sum += Line[255 - threadIdx.x];
  }
  Out[Thread] = Sum;
}

__global__ void fixed(const int *In, int *Out) {
  __shared__ int Line[256];
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  const int Own = In[Thread];
  int Sum = 0;
  for (int Trip = 0; Trip < 16; ++Trip) {
    Line[threadIdx.x] = Own + Trip;
    __syncthreads();
    Sum += Line[255 - threadIdx.x];
    __syncthreads();
  }
  Out[Thread] = Sum;
}

void setUp(Bench &B) {
  const int Threads = B.threads(2 * sizeof(int));
  const auto In = B.randomInts(Threads, 1000);
  const auto Out = B.output<int>(Threads);
  B.claimWrongResult();
  B.flagged(flagged, [=] { flagged<<<Threads / 256, 256>>>(In, Out); });
  B.fixed(fixed, [=] { fixed<<<Threads / 256, 256>>>(In, Out); });
  B.expect(Out, [=](int I) { return 16 * In.at(I ^ 255) + 120; });
}

} // namespace

WARPLINT_CASE("cuda-shared-race", Tier::Default,
              "scratch reused by the next trip", "a second barrier", setUp);
