// In a block that is two threads wide, a warp covers sixteen rows, and uses a
// quarter of each sector.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

__global__ void flagged(const float *In, float *Out, int Width) {
  const int X = blockIdx.x * blockDim.x + threadIdx.x;
  const int Y = blockIdx.y * blockDim.y + threadIdx.y;
  Out[Y * Width + X] = 2 * In[Y * Width + X];
}

__global__ void fixed(const float *In, float *Out, int Width) {
  const int X = blockIdx.x * blockDim.x + threadIdx.x;
  const int Y = blockIdx.y * blockDim.y + threadIdx.y;
  Out[Y * Width + X] = 2 * In[Y * Width + X];
}

void setUp(Bench &B) {
  const int Size = (B.squareSide(2 * sizeof(float)) + 127) / 128 * 128;
  const auto In = B.randomFloats(Size * Size);
  const auto Out = B.output<float>(Size * Size);
  B.flagged(flagged, [=] {
    flagged<<<dim3(Size / 2, Size / 128), dim3(2, 128)>>>(In, Out, Size);
  });
  B.fixed(fixed, [=] {
    fixed<<<dim3(Size / 32, Size / 8), dim3(32, 8)>>>(In, Out, Size);
  });
  B.expect(Out, [=](int I) { return 2 * In.at(I); });
}

} // namespace

WARPLINT_CASE("cuda-strided-access", Tier::Default, "block 2 threads wide",
              "block 32 threads wide", setUp);
