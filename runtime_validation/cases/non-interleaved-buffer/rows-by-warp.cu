// The rows stay where they are. A warp takes each, so that its lanes read
// neighbouring elements.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

__global__ void flagged(const float *In, float *Out, int Length) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  float Sum = 0;
  for (int I = 0; I < Length; ++I)
    Sum += In[Thread * Length + I];
  Out[Thread] = Sum;
}

__global__ void fixed(const float *In, float *Out, int Length) {
  const int Row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  const int Lane = threadIdx.x % 32;
  float Sum = 0;
  for (int I = Lane; I < Length; I += 32)
    Sum += In[Row * Length + I];
  for (int Apart = 16; Apart; Apart /= 2)
    Sum += __shfl_down_sync(~0u, Sum, Apart);
  if (Lane == 0)
    Out[Row] = Sum;
}

void setUp(Bench &B) {
  const int Length = 256;
  const int Rows = B.threads(Length * sizeof(float));
  const auto In = B.randomFloats(Rows * Length);
  const auto Out = B.output<float>(Rows);
  B.flagged(flagged, [=] { flagged<<<Rows / 256, 256>>>(In, Out, Length); });
  B.fixed(fixed, [=] { fixed<<<Rows / 8, 256>>>(In, Out, Length); });
  B.expect(Out, [=](int Row) {
    double Sum = 0;
    for (int I = 0; I < Length; ++I)
      Sum += In.at(Row * Length + I);
    return Sum;
  });
}

} // namespace

WARPLINT_CASE("cuda-non-interleaved-buffer", Tier::Default,
              "row of 256 floats, summed", "a warp for each row", setUp);
