// The first load brings a warp's slices into the cache, and the others use all
// that it brought.

#include "cases/Reference.cuh"

using namespace warplint::validate;

namespace {

constexpr int Length = 4;

__global__ void flagged(const float *In, float *Out) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  float Sum = 0;
  for (int I = 0; I < Length; ++I)
    Sum += In[Thread * Length + I];
  Out[Thread] = Sum;
}

__global__ void fixed(const float *In, float *Out, int Threads) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  float Sum = 0;
  for (int I = 0; I < Length; ++I)
    Sum += In[I * Threads + Thread];
  Out[Thread] = Sum;
}

void setUp(Bench &B) {
  const int Threads = B.threads(Length * sizeof(float));
  const auto In = B.randomFloats(Length * Threads);
  const auto Out = B.output<float>(Threads);
  B.flagged(flagged, [=] { flagged<<<Threads / 256, 256>>>(In, Out); });
  B.fixed(fixed, [=] { fixed<<<Threads / 256, 256>>>(In, Out, Threads); });
  B.expect(Side::Flagged, Out,
           [=](int Thread) { return sum(In, Thread * Length, Length, 1); });
  B.expect(Side::Fixed, Out,
           [=](int Thread) { return sum(In, Thread, Length, Threads); });
}

} // namespace

WARPLINT_CASE("cuda-non-interleaved-buffer", Tier::Pedantic,
              "16-byte slice read", "interleaved index", setUp);
