// What swapping x and y costs as the block narrows, and a warp spans more rows
// either way. With one element a thread, starting small blocks takes longer
// than their accesses; a loop over many tiles takes that cover away.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

template <bool Swapped>
__global__ void scale(const float *In, float *Out, int Width) {
  const int X = blockIdx.x * blockDim.x + threadIdx.x;
#pragma unroll 1
  for (int Y = blockIdx.y * blockDim.y + threadIdx.y; Y < Width;
       Y += gridDim.y * blockDim.y) {
    const int I = Swapped ? X * Width + Y : Y * Width + X;
    Out[I] = 2 * In[I];
  }
}

template <int X, int Y, int Tiles> void setUp(Bench &B) {
  const int Width = B.squareSide(2 * sizeof(float));
  const auto In = B.randomFloats(Width * Width);
  const auto Out = B.output<float>(Width * Width);
  const dim3 Grid(Width / X, (Width / Y + Tiles - 1) / Tiles);
  B.compare(scale<true>, scale<false>, Grid, dim3(X, Y), In, Out, Width);
  B.expect(Out, [=](int I) { return 2 * In.at(I); });
}

const Registration Once(makeSweep(__FILE__, "cuda-strided-access",
                                  "block-shape", "x and y swapped",
                                  "x along the row", "block shape",
                                  {{"32x32", setUp<32, 32, 1>},
                                   {"32x8", setUp<32, 8, 1>},
                                   {"16x16", setUp<16, 16, 1>},
                                   {"16x8", setUp<16, 8, 1>},
                                   {"8x32", setUp<8, 32, 1>},
                                   {"8x8", setUp<8, 8, 1>},
                                   {"4x4", setUp<4, 4, 1>}}));

const Registration Looped(makeSweep(__FILE__, "cuda-strided-access",
                                    "block-shape-looped",
                                    "x and y swapped, in a loop of 16",
                                    "x along the row", "block shape",
                                    {{"32x32", setUp<32, 32, 16>},
                                     {"32x8", setUp<32, 8, 16>},
                                     {"16x16", setUp<16, 16, 16>},
                                     {"16x8", setUp<16, 8, 16>},
                                     {"8x32", setUp<8, 32, 16>},
                                     {"8x8", setUp<8, 8, 16>},
                                     {"4x4", setUp<4, 4, 16>}}));

} // namespace
