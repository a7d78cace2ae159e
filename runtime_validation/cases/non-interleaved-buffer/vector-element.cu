// A thread owns 16 adjacent bytes but moves them in one access, so a warp uses
// every sector that it touches.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

__global__ void flagged(const float4 *In, float4 *Out) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  const float4 V = In[Thread];
  Out[Thread] = make_float4(2 * V.x, 2 * V.y, 2 * V.z, 2 * V.w);
}

__global__ void fixed(const float *__restrict__ In, float *__restrict__ Out,
                      int Threads) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  for (int I = 0; I < 4; ++I)
    Out[I * Threads + Thread] = 2 * In[I * Threads + Thread];
}

void setUp(Bench &B) {
  const int Threads = B.threads(2 * sizeof(float4));
  const auto In = B.randomFloats(4 * Threads);
  const auto Out = B.output<float>(4 * Threads);
  B.flagged(flagged, [=] {
    flagged<<<Threads / 256, 256>>>(In.as<float4>(), Out.as<float4>());
  });
  B.fixed(fixed, [=] { fixed<<<Threads / 256, 256>>>(In, Out, Threads); });
  B.expect(Out, [=](int I) { return 2 * In.at(I); });
}

} // namespace

WARPLINT_CASE("cuda-non-interleaved-buffer", Tier::Silent,
              "one float4 a thread", "interleaved floats", setUp);
