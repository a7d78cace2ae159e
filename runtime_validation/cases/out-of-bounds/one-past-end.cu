// The last thread's word of one array is the first word of the next.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

__global__ void flagged(const int *In, int *Out) {
  __shared__ int Left[248], Right[248];
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x == 0)
    Left[0] = Right[0] = 0;
  __syncthreads();
  Left[threadIdx.x + 1] = In[Thread];
  Right[threadIdx.x + 1] = 2 * In[Thread];
  __syncthreads();
  Out[Thread] = Left[threadIdx.x] + Right[threadIdx.x];
}

__global__ void fixed(const int *In, int *Out) {
  __shared__ int Left[249], Right[249];
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x == 0)
    Left[0] = Right[0] = 0;
  __syncthreads();
  Left[threadIdx.x + 1] = In[Thread];
  Right[threadIdx.x + 1] = 2 * In[Thread];
  __syncthreads();
  Out[Thread] = Left[threadIdx.x] + Right[threadIdx.x];
}

void setUp(Bench &B) {
  const int Threads = B.threads(2 * sizeof(int));
  const int Blocks = Threads / 248;
  const auto In = B.randomInts(Threads, 1000);
  const auto Out = B.output<int>(Blocks * 248);
  B.claimWrongResult();
  B.flagged(flagged, [=] { flagged<<<Blocks, 248>>>(In, Out); });
  B.fixed(fixed, [=] { fixed<<<Blocks, 248>>>(In, Out); });
  B.expect(Out, [=](int I) { return I % 248 ? 3 * In.at(I - 1) : 0; });
}

} // namespace

WARPLINT_CASE("cuda-out-of-bounds", Tier::Default, "no room for the halo",
              "one more element", setUp);
