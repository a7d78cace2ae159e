// A kernel gets more than 48 KiB of shared memory only if the host asks.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

constexpr int Bytes = 60 * 1024;

__device__ void reverse(const int *In, int *Out) {
  extern __shared__ int Reversed[];
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  Reversed[threadIdx.x] = In[Thread];
  __syncthreads();
  Out[Thread] = Reversed[255 - threadIdx.x];
}

__global__ void flagged(const int *In, int *Out) { reverse(In, Out); }
__global__ void fixed(const int *In, int *Out) { reverse(In, Out); }

void setUp(Bench &B) {
  const int Threads = B.threads(2 * sizeof(int));
  const auto In = B.randomInts(Threads, 1000);
  const auto Out = B.output<int>(Threads);
  check(cudaFuncSetAttribute(fixed, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             Bytes),
        "asking for shared memory");
  B.claimWrongResult();
  B.flagged(flagged, [=] { flagged<<<Threads / 256, 256, Bytes>>>(In, Out); });
  B.fixed(fixed, [=] { fixed<<<Threads / 256, 256, Bytes>>>(In, Out); });
  B.expect(Out, [=](int I) { return In.at(I ^ 255); });
}

} // namespace

WARPLINT_CASE("cuda-invalid-launch", Tier::Default, "60 KiB of shared memory",
              "cudaFuncSetAttribute first", setUp);
