// A row of 32 floats covers every bank once, so a column lies in one bank. One
// more element in each row spreads it over all of them.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

__global__ void flagged(const float *In, float *Out, int Width) {
  __shared__ float Tile[32][32];
  const int Left = blockIdx.x * 32;
  const int Top = blockIdx.y * 32;
  for (int Row = threadIdx.y; Row < 32; Row += 8)
    Tile[Row][threadIdx.x] = In[(Top + Row) * Width + Left + threadIdx.x];
  __syncthreads();
  for (int Row = threadIdx.y; Row < 32; Row += 8)
    Out[(Left + Row) * Width + Top + threadIdx.x] = Tile[threadIdx.x][Row];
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

WARPLINT_CASE("cuda-shared-bank-conflict", Tier::Default,
              "column of a 32x32 tile", "pad the rows", setUp);
