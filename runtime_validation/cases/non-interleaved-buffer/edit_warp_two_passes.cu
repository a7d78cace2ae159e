// A grid-stride loop over rows, each of which is summed and then scaled.

#include "cases/Reference.cuh"
#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

// Flagged:
__global__ void flagged(const float *In, float *Out, int Rows) {
  for (int Row = blockIdx.x * blockDim.x + threadIdx.x; Row < Rows;
       Row += gridDim.x * blockDim.x) {
    float Sum = 0;
    for (int I = 0; I < 255; ++I)
      Sum += In[Row * 255 + I];
    for (int I = 0; I < 255; ++I)
      Out[Row * 255 + I] = In[Row * 255 + I] / Sum;
  }
}

void launchFlagged(const float *In, float *Out, int Rows) {
  flagged<<<512, 256>>>(In, Out, Rows);
}

// Fixed:
__global__ void fixed(const float *In, float *Out, int Rows) {
  const int lane = threadIdx.x % 32;
  for (int Row = blockIdx.x * (blockDim.x / 32) + threadIdx.x / 32; Row < Rows;
       Row += gridDim.x * (blockDim.x / 32)) {
    float Sum = 0;
    for (int I = lane; I < 255; I += 32)
      Sum += In[Row * 255 + I];
    for (int offset = 16; offset > 0; offset /= 2) {
      Sum += __shfl_xor_sync(0xffffffff, Sum, offset);
    }
    for (int I = lane; I < 255; I += 32)
      Out[Row * 255 + I] = In[Row * 255 + I] / Sum;
    __syncwarp();
  }
}

void launchFixed(const float *In, float *Out, int Rows) {
  fixed<<<512 * 32, 256>>>(In, Out, Rows);
}

// End.

void setUp(Bench &B) {
  constexpr int Rows = 1 << 18;
  const auto In = B.randomFloats(Rows * 255);
  const auto Out = B.output<float>(Rows * 255);
  B.flagged(flagged, [=] { launchFlagged(In, Out, Rows); });
  B.fixed(fixed, [=] { launchFixed(In, Out, Rows); });
  B.expect(Out,
           [=](int I) { return In.at(I) / sum(In, I / 255 * 255, 255, 1); });
}

} // namespace

WARPLINT_CASE("cuda-non-interleaved-buffer", Tier::Default,
              "rows of 255, summed and scaled", "warplint's warp for each row",
              setUp);
