// The tile takes all the 48 KiB that a kernel may declare, so its rows cannot
// grow. Each row orders its elements in its own way instead.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

constexpr int Rows = 384;

__global__ void flagged(const float *In, float *Out) {
  __shared__ float Tile[Rows][32];
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  const float X = In[Thread];
  for (int I = 0; I < 32; ++I)
    Tile[threadIdx.x][I] = X + I;
  __syncthreads();
  const int Row = Rows - 1 - threadIdx.x;
  float Sum = 0;
  for (int I = 0; I < 32; ++I)
    Sum += Tile[Row][I];
  Out[Thread] = Sum;
}

__global__ void fixed(const float *In, float *Out) {
  __shared__ float Tile[Rows][32];
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  const float X = In[Thread];
  for (int I = 0; I < 32; ++I)
    Tile[threadIdx.x][I ^ threadIdx.x % 32] = X + I;
  __syncthreads();
  const int Row = Rows - 1 - threadIdx.x;
  float Sum = 0;
  for (int I = 0; I < 32; ++I)
    Sum += Tile[Row][I ^ Row % 32];
  Out[Thread] = Sum;
}

void setUp(Bench &B) {
  const int Blocks = B.threads(2 * sizeof(float)) / Rows;
  const auto In = B.randomFloats(Blocks * Rows);
  const auto Out = B.output<float>(Blocks * Rows);
  B.flagged(flagged, [=] { flagged<<<Blocks, Rows>>>(In, Out); });
  B.fixed(fixed, [=] { fixed<<<Blocks, Rows>>>(In, Out); });
  B.expect(Out, [=](int I) {
    return 32.0 * In.at(I / Rows * Rows + Rows - 1 - I % Rows) + 31 * 16;
  });
}

} // namespace

WARPLINT_CASE("cuda-shared-bank-conflict", Tier::Default,
              "rows of a 48 KiB tile", "XOR swizzle", setUp);
