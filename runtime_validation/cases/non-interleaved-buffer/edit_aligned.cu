// Short rows of a fixed length, of which nvcc can make vectors by itself.

#include "cases/Reference.cuh"
#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

// Flagged:
__global__ void flagged(const float *In, float *Out) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  float Sum = 0;
  for (int I = 0; I < 32; ++I)
    Sum += In[Thread * 32 + I];
  Out[Thread] = Sum;
}

void launchFlagged(const float *In, float *Out, int Rows) {
  flagged<<<Rows / 256, 256>>>(In, Out);
}

// Fixed:
__global__ void fixed(const float *In, float *Out) {
  In = static_cast<const float *>(__builtin_assume_aligned(In, 16));
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  float Sum = 0;
  for (int I = 0; I < 32; ++I)
    Sum += In[Thread * 32 + I];
  Out[Thread] = Sum;
}

void launchFixed(const float *In, float *Out, int Rows) {
  fixed<<<Rows / 256, 256>>>(In, Out);
}

// End.

void setUp(Bench &B) {
  const int Rows = B.threads(32 * sizeof(float));
  const auto In = B.randomFloats(Rows * 32);
  const auto Out = B.output<float>(Rows);
  B.flagged(flagged, [=] { launchFlagged(In, Out, Rows); });
  B.fixed(fixed, [=] { launchFixed(In, Out, Rows); });
  B.expect(Out, [=](int Row) { return sum(In, Row * 32, 32, 1); });
}

} // namespace

WARPLINT_CASE("cuda-non-interleaved-buffer", Tier::Default,
              "row of 32 floats, summed", "warplint's aligned pointer", setUp);
