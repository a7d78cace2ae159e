// Each thread counts its keys in an array of its own.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

// Flagged:
__global__ void flagged(const int *Keys, int *Out, int Threads) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  int Counts[64] = {};
  for (int Row = 0; Row < 256; ++Row)
    ++Counts[Keys[Row * Threads + Thread]];
  Out[Thread] = Counts[Keys[Thread]];
}

void launchFlagged(const int *Keys, int *Out, int Threads) {
  flagged<<<Threads / 64, 64>>>(Keys, Out, Threads);
}

// Fixed:
__global__ void fixed(const int *Keys, int *Out, int Threads) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  __shared__ int Counts[64][64];
  for (int element = 0; element < 64; ++element)
    Counts[element][threadIdx.x] = 0;
  for (int Row = 0; Row < 256; ++Row)
    ++Counts[Keys[Row * Threads + Thread]][threadIdx.x];
  Out[Thread] = Counts[Keys[Thread]][threadIdx.x];
}

void launchFixed(const int *Keys, int *Out, int Threads) {
  fixed<<<Threads / 64, 64>>>(Keys, Out, Threads);
}

// End.

void setUp(Bench &B) {
  const int Threads = B.threads(256 * sizeof(int));
  const auto Keys = B.randomInts(256 * Threads, 64);
  const auto Out = B.output<int>(Threads);
  B.flagged(flagged, [=] { launchFlagged(Keys, Out, Threads); });
  B.fixed(fixed, [=] { launchFixed(Keys, Out, Threads); });
  B.expect(Out, [=](int Thread) {
    int Same = 0;
    for (int Row = 0; Row < 256; ++Row)
      Same += Keys.at(Row * Threads + Thread) == Keys.at(Thread);
    return Same;
  });
}

} // namespace

WARPLINT_CASE("cuda-local-array", Tier::Default, "64 counters, indexed by data",
              "warplint's shared column", setUp);
