// Every warp loads every coefficient, four bytes at a time, and the loads
// outweigh the arithmetic. A block can load each once and share it.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

__global__ void flagged(const float *Table, const float *In, float *Out,
                        int Length) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  const float X = In[Thread];
  float Value = 0;
  for (int I = 0; I < Length; ++I)
    Value = Value * X + Table[I];
  Out[Thread] = Value;
}

__global__ void fixed(const float *Table, const float *In, float *Out,
                      int Length) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  __shared__ float Tile[256];
  const float X = In[Thread];
  float Value = 0;
  for (int First = 0; First < Length; First += 256) {
    Tile[threadIdx.x] = Table[First + threadIdx.x];
    __syncthreads();
    for (int I = 0; I < 256; ++I)
      Value = Value * X + Tile[I];
    __syncthreads();
  }
  Out[Thread] = Value;
}

void setUp(Bench &B) {
  const int Length = 1024;
  const int Threads = B.threads(2 * sizeof(float));
  const auto Table = B.randomFloats(Length);
  const auto In = B.randomFloats(Threads);
  const auto Out = B.output<float>(Threads);
  B.flagged(flagged,
            [=] { flagged<<<Threads / 256, 256>>>(Table, In, Out, Length); });
  B.fixed(fixed,
          [=] { fixed<<<Threads / 256, 256>>>(Table, In, Out, Length); });
  B.expect(Out, [=](int Thread) {
    const double X = In.at(Thread);
    double Value = 0;
    for (int I = 0; I < Length; ++I)
      Value = Value * X + Table.at(I);
    return Value;
  });
}

} // namespace

WARPLINT_CASE("cuda-block-uniform-load", Tier::Default,
              "table swept by every thread", "shared tile", setUp);
