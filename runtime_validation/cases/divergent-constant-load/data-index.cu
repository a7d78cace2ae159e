// Each lane looks up a key of its own. Copying the table costs each block one
// such load, and the lookups then go to shared memory.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

constexpr int Length = 256;
__constant__ float ConstantTable[Length];
constexpr int Rows = 16;

__global__ void flagged(const int *Keys, float *Out, int Threads) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  float Sum = 0;
  for (int Row = 0; Row < Rows; ++Row)
    Sum += ConstantTable[Keys[Row * Threads + Thread]];
  Out[Thread] = Sum;
}

__global__ void fixed(const int *Keys, float *Out, int Threads) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  __shared__ float Table[Length];
  Table[threadIdx.x] = ConstantTable[threadIdx.x];
  __syncthreads();
  float Sum = 0;
  for (int Row = 0; Row < Rows; ++Row)
    Sum += Table[Keys[Row * Threads + Thread]];
  Out[Thread] = Sum;
}

void setUp(Bench &B) {
  const int Threads = B.threads(Rows * sizeof(int));
  const auto Keys = B.randomInts(Rows * Threads, Length);
  const auto Out = B.output<float>(Threads);
  const auto Table = B.randomFloats(Length);
  B.copyTo(ConstantTable, Table);
  B.flagged(flagged,
            [=] { flagged<<<Threads / 256, 256>>>(Keys, Out, Threads); });
  B.fixed(fixed, [=] { fixed<<<Threads / 256, 256>>>(Keys, Out, Threads); });
  B.expect(Out, [=](int Thread) {
    double Sum = 0;
    for (int Row = 0; Row < Rows; ++Row)
      Sum += Table.at(Keys.at(Row * Threads + Thread));
    return Sum;
  });
}

} // namespace

WARPLINT_CASE("cuda-divergent-constant-load", Tier::Default, "indexed by data",
              "copy it to __shared__", setUp);
