// A transpose needs x along the rows of both matrices. A tile in shared memory
// lets it have both.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

__global__ void flagged(const float *In, float *Out, int Width) {
  const int Left = blockIdx.x * 32;
  const int Top = blockIdx.y * 32;
  for (int Row = threadIdx.y; Row < 32; Row += 8)
    Out[(Left + threadIdx.x) * Width + Top + Row] =
        In[(Top + Row) * Width + Left + threadIdx.x];
}

__global__ void fixed(const float *In, float *Out, int Width) {
  __shared__ float Tile[32][32 + 1];
  const int Left = blockIdx.x * 32;
  const int Top = blockIdx.y * 32;
  for (int Row = threadIdx.y; Row < 32; Row += 8)
    Tile[Row][threadIdx.x] = In[(Top + Row) * Width + Left + threadIdx.x];
  __syncthreads();
  for (int Row = threadIdx.y; Row < 32; Row += 8)
    Out[(Left + Row) * Width + Top + threadIdx.x] = Tile[threadIdx.x][Row];
}

void setUp(Bench &B) {
  const int Width = B.squareSide(2 * sizeof(float));
  const auto In = B.randomFloats(Width * Width);
  const auto Out = B.output<float>(Width * Width);
  const dim3 Grid(Width / 32, Width / 32);
  B.flagged(flagged, [=] { flagged<<<Grid, dim3(32, 8)>>>(In, Out, Width); });
  B.fixed(fixed, [=] { fixed<<<Grid, dim3(32, 8)>>>(In, Out, Width); });
  B.expect(Out, [=](int I) { return In.at(I % Width * Width + I / Width); });
}

} // namespace

WARPLINT_CASE("cuda-strided-access", Tier::Default, "transposing store",
              "__shared__ tile", setUp);
