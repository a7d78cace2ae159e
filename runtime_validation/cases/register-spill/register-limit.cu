// Room for 2,048 resident threads leaves each 32 registers.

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

__global__ void __maxnreg__(32)
    flagged(const float *In, float *Out, int Rounds) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  Out[Thread] = mix<20>(In[Thread], 0, Rounds);
}

__global__ void __maxnreg__(64) fixed(const float *In, float *Out, int Rounds) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  Out[Thread] = mix<20>(In[Thread], 0, Rounds);
}

void setUp(Bench &B) {
  const int Count = B.threads(256 * sizeof(float));
  const auto In = B.randomFloats(Count);
  const auto Out = B.output<float>(Count);
  B.flagged(flagged, [=] { flagged<<<Count / 256, 256>>>(In, Out, Steps); });
  B.fixed(fixed, [=] { fixed<<<Count / 256, 256>>>(In, Out, Steps); });
  B.expect(Out, [=](int Thread) {
    const double X = In.at(Thread);
    double Sum = X * 190, Square = Sum;
    for (int Round = 0; Round < Steps; ++Round) {
      Sum = Sum * 0.9 + 20 * X;
      Square = Square * 0.9 + Sum;
    }
    return Square;
  });
}

} // namespace

WARPLINT_CASE("cuda-register-spill", Tier::Default, "40 sums in 32 registers",
              "raise the limit", setUp);
