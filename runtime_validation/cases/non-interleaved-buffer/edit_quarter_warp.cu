// Each thread takes a sum off its row, whose length the linter does not see.

#include "cases/Reference.cuh"
#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

// Flagged:
__global__ void flagged(const float *In, float *Out, int Length) {
  const int Row = blockIdx.x * blockDim.x + threadIdx.x;
  float Sum = 0;
  for (int I = 1; I < Length; ++I)
    Sum += In[Row * Length + I];
  for (int I = 0; I < Length; ++I)
    Out[Row * Length + I] = In[Row * Length + I] - Sum;
}

void launchFlagged(const float *In, float *Out, int Rows, int Length) {
  flagged<<<Rows / 256, 256>>>(In, Out, Length);
}

// Fixed:
__global__ void fixed(const float *In, float *Out, int Length) {
  const int lane = threadIdx.x % 8;
  const int Row = blockIdx.x * (blockDim.x / 8) + threadIdx.x / 8;
  float Sum = 0;
  for (int I = 1 + lane; I < Length; I += 8)
    Sum += In[Row * Length + I];
  for (int offset = 4; offset > 0; offset /= 2) {
    Sum += __shfl_xor_sync(0xffu << (threadIdx.x & 24), Sum, offset);
  }
  for (int I = lane; I < Length; I += 8)
    Out[Row * Length + I] = In[Row * Length + I] - Sum;
}

void launchFixed(const float *In, float *Out, int Rows, int Length) {
  fixed<<<(Rows / 256) * 8, 256>>>(In, Out, Length);
}

// End.

void setUp(Bench &B) {
  constexpr int Rows = 1 << 21, Length = 27;
  const auto In = B.randomFloats(Rows * Length);
  const auto Out = B.output<float>(Rows * Length);
  B.flagged(flagged, [=] { launchFlagged(In, Out, Rows, Length); });
  B.fixed(fixed, [=] { launchFixed(In, Out, Rows, Length); });
  B.expect(Out, [=](int I) {
    return In.at(I) - sum(In, I / Length * Length + 1, Length - 1, 1);
  });
}

} // namespace

WARPLINT_CASE("cuda-non-interleaved-buffer", Tier::Default,
              "rows of 27, length not seen", "warplint's quarter of a warp",
              setUp);
