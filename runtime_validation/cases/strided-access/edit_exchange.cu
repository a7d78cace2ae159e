// x picks the row, and y the column.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

// Flagged:
__global__ void flagged(const float *In, float *Out, int Side) {
  const int Row = blockIdx.x * blockDim.x + threadIdx.x;
  const int Column = blockIdx.y * blockDim.y + threadIdx.y;
  Out[Row * Side + Column] = 2 * In[Row * Side + Column];
}

void launchFlagged(const float *In, float *Out, int Side) {
  flagged<<<dim3(Side / 32, Side / 32), dim3(32, 32)>>>(In, Out, Side);
}

// Fixed:
__global__ void fixed(const float *In, float *Out, int Side) {
  const int Row = blockIdx.x * blockDim.y + threadIdx.y;
  const int Column = blockIdx.y * blockDim.x + threadIdx.x;
  Out[Row * Side + Column] = 2 * In[Row * Side + Column];
}

void launchFixed(const float *In, float *Out, int Side) {
  fixed<<<dim3(Side / 32, Side / 32), dim3(32, 32)>>>(In, Out, Side);
}

// End.

void setUp(Bench &B) {
  const int Side = B.squareSide(2 * sizeof(float));
  const auto In = B.randomFloats(Side * Side);
  const auto Out = B.output<float>(Side * Side);
  B.flagged(flagged, [=] { launchFlagged(In, Out, Side); });
  B.fixed(fixed, [=] { launchFixed(In, Out, Side); });
  B.expect(Out, [=](int I) { return 2 * In.at(I); });
}

} // namespace

WARPLINT_CASE("cuda-strided-access", Tier::Default, "x and y swapped",
              "warplint's exchange", setUp);
