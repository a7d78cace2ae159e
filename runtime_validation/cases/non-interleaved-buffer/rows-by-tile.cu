// Each element needs the one before, so a row stays with its thread. The block
// gathers 16 columns in shared memory, and writes them side by side.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

constexpr int Block = 256, Columns = 16;

__global__ void flagged(const float *In, float *Out, int Length) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  float Value = In[Thread];
  for (int I = 0; I < Length; ++I)
    Out[Thread * Length + I] = Value = 0.9f * Value + 0.5f;
}

__global__ void fixed(const float *In, float *Out, int Length) {
  __shared__ float Tile[Block][Columns + 1];
  const int Top = blockIdx.x * Block;
  float Value = In[Top + threadIdx.x];
  for (int Left = 0; Left < Length; Left += Columns) {
    for (int I = 0; I < Columns; ++I)
      Tile[threadIdx.x][I] = Value = 0.9f * Value + 0.5f;
    __syncthreads();
    const int Column = threadIdx.x % Columns;
    for (int Row = threadIdx.x / Columns; Row < Block; Row += Block / Columns)
      Out[(Top + Row) * Length + Left + Column] = Tile[Row][Column];
    __syncthreads();
  }
}

void setUp(Bench &B) {
  const int Length = 64;
  const int Threads = B.threads(Length * sizeof(float));
  const auto In = B.randomFloats(Threads);
  const auto Out = B.output<float>(Threads * Length);
  B.flagged(flagged,
            [=] { flagged<<<Threads / Block, Block>>>(In, Out, Length); });
  B.fixed(fixed, [=] { fixed<<<Threads / Block, Block>>>(In, Out, Length); });
  B.expect(Out, [=](int I) {
    return 5 + (In.at(I / Length) - 5) * pow(0.9, I % Length + 1);
  });
}

} // namespace

WARPLINT_CASE("cuda-non-interleaved-buffer", Tier::Default,
              "row of 64 floats, a recurrence", "tile in shared memory", setUp);
