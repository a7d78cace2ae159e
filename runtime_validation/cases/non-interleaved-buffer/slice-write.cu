// Each store of a warp writes four bytes to each of 32 sectors, and no cache
// near the thread gathers them.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

constexpr int Length = 64;

__global__ void flagged(const float *In, float *Out) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  const float Start = In[Thread];
  for (int I = 0; I < Length; ++I)
    Out[Thread * Length + I] = Start + I;
}

__global__ void fixed(const float *In, float *Out, int Threads) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  const float Start = In[Thread];
  for (int I = 0; I < Length; ++I)
    Out[I * Threads + Thread] = Start + I;
}

void setUp(Bench &B) {
  const int Threads = B.threads(Length * sizeof(float));
  const auto In = B.randomFloats(Threads);
  const auto Out = B.output<float>(Length * Threads);
  B.flagged(flagged, [=] { flagged<<<Threads / 256, 256>>>(In, Out); });
  B.fixed(fixed, [=] { fixed<<<Threads / 256, 256>>>(In, Out, Threads); });
  B.expect(Side::Flagged, Out,
           [=](int I) { return In.at(I / Length) + I % Length; });
  B.expect(Side::Fixed, Out,
           [=](int I) { return In.at(I % Threads) + I / Threads; });
}

} // namespace

WARPLINT_CASE("cuda-non-interleaved-buffer", Tier::Default,
              "256-byte slice written", "interleaved index", setUp);
