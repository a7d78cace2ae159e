// With four words between neighbouring lanes, a warp uses a quarter of the
// banks, and takes four turns.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

constexpr int Window = 16;

__global__ void flagged(const float *In, float *Out) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  __shared__ float Samples[256 * 4];
  Samples[threadIdx.x * 4] = In[Thread];
  __syncthreads();
  float Sum = 0;
  for (int I = 0; I < Window; ++I)
    Sum += Samples[(threadIdx.x + I) % 256 * 4];
  Out[Thread] = Sum;
}

__global__ void fixed(const float *In, float *Out) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  __shared__ float Samples[256];
  Samples[threadIdx.x] = In[Thread];
  __syncthreads();
  float Sum = 0;
  for (int I = 0; I < Window; ++I)
    Sum += Samples[(threadIdx.x + I) % 256];
  Out[Thread] = Sum;
}

void setUp(Bench &B) {
  const int Threads = B.threads(2 * sizeof(float));
  const auto In = B.randomFloats(Threads);
  const auto Out = B.output<float>(Threads);
  B.flagged(flagged, [=] { flagged<<<Threads / 256, 256>>>(In, Out); });
  B.fixed(fixed, [=] { fixed<<<Threads / 256, 256>>>(In, Out); });
  B.expect(Out, [=](int Thread) {
    double Sum = 0;
    for (int I = 0; I < Window; ++I)
      Sum += In.at(Thread / 256 * 256 + (Thread + I) % 256);
    return Sum;
  });
}

} // namespace

WARPLINT_CASE("cuda-shared-bank-conflict", Tier::Default, "4 ways, in a loop",
              "neighbouring words", setUp);
