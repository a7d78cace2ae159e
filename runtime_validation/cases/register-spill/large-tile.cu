// No thread has more than 255 registers.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

constexpr int Steps = 64;

/// Keeps two sums of each of \p Count elements.
template <int Count> __device__ float mix(float X, int First, int Rounds) {
  float Sums[Count], Squares[Count];
#pragma unroll
  for (int I = 0; I < Count; ++I)
    Sums[I] = Squares[I] = X * (First + I);
  for (int Round = 0; Round < Rounds; ++Round)
#pragma unroll
    for (int I = 0; I < Count; ++I) {
      Sums[I] = Sums[I] * 0.9f + X;
      Squares[I] = Squares[I] * 0.9f + Sums[I];
    }
  float Total = 0;
#pragma unroll
  for (int I = 0; I < Count; ++I)
    Total += Squares[I];
  return Total;
}

__global__ void flagged(const float *In, float *Out, int Rounds) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  Out[Thread] = mix<160>(In[Thread], 0, Rounds);
}

__global__ void fixed(const float *In, float *Out, int Rounds) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  float Total = 0;
#pragma unroll 1
  for (int First = 0; First < 160; First += 40)
    Total += mix<40>(In[Thread], First, Rounds);
  Out[Thread] = Total;
}

void setUp(Bench &B) {
  const int Count = B.threads(256 * sizeof(float));
  const auto In = B.randomFloats(Count);
  const auto Out = B.output<float>(Count);
  B.flagged(flagged, [=] { flagged<<<Count / 256, 256>>>(In, Out, Steps); });
  B.fixed(fixed, [=] { fixed<<<Count / 256, 256>>>(In, Out, Steps); });
  B.expect(Out, [=](int Thread) {
    const double X = In.at(Thread);
    double Sum = X * 12720, Square = Sum;
    for (int Round = 0; Round < Steps; ++Round) {
      Sum = Sum * 0.9 + 160 * X;
      Square = Square * 0.9 + Sum;
    }
    return Square;
  });
}

} // namespace

WARPLINT_CASE("cuda-register-spill", Tier::Default, "320 sums in 255 registers",
              "a smaller tile", setUp);
