// The lanes of a warp differ in x. With x as the row, each is in another row
// of the image.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

__global__ void flagged(const float *In, float *Out, int Width) {
  const int X = blockIdx.x * blockDim.x + threadIdx.x;
  const int Y = blockIdx.y * blockDim.y + threadIdx.y;
  Out[X * Width + Y] = 2 * In[X * Width + Y];
}

__global__ void fixed(const float *In, float *Out, int Width) {
  const int X = blockIdx.x * blockDim.x + threadIdx.x;
  const int Y = blockIdx.y * blockDim.y + threadIdx.y;
  Out[Y * Width + X] = 2 * In[Y * Width + X];
}

void setUp(Bench &B) {
  const int Width = B.squareSide(2 * sizeof(float));
  const auto In = B.randomFloats(Width * Width);
  const auto Out = B.output<float>(Width * Width);
  const dim3 Grid(Width / 32, Width / 8);
  B.flagged(flagged, [=] { flagged<<<Grid, dim3(32, 8)>>>(In, Out, Width); });
  B.fixed(fixed, [=] { fixed<<<Grid, dim3(32, 8)>>>(In, Out, Width); });
  B.expect(Out, [=](int I) { return 2 * In.at(I); });
}

} // namespace

WARPLINT_CASE("cuda-strided-access", Tier::Default,
              "x and y swapped, block 32x8", "x along the row", setUp);
