// Each lane looks up a key of its own.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

// Flagged:
__constant__ float FlaggedTable[256];

__global__ void flagged(const int *Keys, float *Out, int Threads) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  float Sum = 0;
  for (int Row = 0; Row < 16; ++Row)
    Sum += FlaggedTable[Keys[Row * Threads + Thread]];
  Out[Thread] = Sum;
}

void launchFlagged(const int *Keys, float *Out, int Threads) {
  flagged<<<Threads / 256, 256>>>(Keys, Out, Threads);
}

// Fixed:
__device__ float FixedTable[256];

__global__ void fixed(const int *Keys, float *Out, int Threads) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  float Sum = 0;
  for (int Row = 0; Row < 16; ++Row)
    Sum += FixedTable[Keys[Row * Threads + Thread]];
  Out[Thread] = Sum;
}

void launchFixed(const int *Keys, float *Out, int Threads) {
  fixed<<<Threads / 256, 256>>>(Keys, Out, Threads);
}

// End.

void setUp(Bench &B) {
  const int Threads = B.threads(16 * sizeof(int));
  const auto Keys = B.randomInts(16 * Threads, 256);
  const auto Out = B.output<float>(Threads);
  const auto Table = B.randomFloats(256);
  B.copyTo(FlaggedTable, Table);
  B.copyTo(FixedTable, Table);
  B.flagged(flagged, [=] { launchFlagged(Keys, Out, Threads); });
  B.fixed(fixed, [=] { launchFixed(Keys, Out, Threads); });
  B.expect(Out, [=](int Thread) {
    double Sum = 0;
    for (int Row = 0; Row < 16; ++Row)
      Sum += Table.at(Keys.at(Row * Threads + Thread));
    return Sum;
  });
}

} // namespace

WARPLINT_CASE("cuda-divergent-constant-load", Tier::Default, "indexed by data",
              "warplint's __device__", setUp);
