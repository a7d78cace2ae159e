// nvcc replaces the inner loop by Counts[Key] before it would unroll it. A
// pragma makes it unroll first.

#include "cases/Reference.cuh"

using namespace warplint::validate;

namespace {

constexpr int Bins = 8;

// warplint: typical Rows=64 gridDim.x=16384
__global__ void flagged(const int *Keys, int *Out, int Rows, int Threads) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  int Counts[Bins] = {};
  for (int Row = 0; Row < Rows; ++Row) {
    const int Key = Keys[Row * Threads + Thread];
    for (int Bin = 0; Bin < Bins; ++Bin)
      if (Bin == Key)
        ++Counts[Bin];
  }
  int Sum = 0;
  for (int Bin = 0; Bin < Bins; ++Bin)
    Sum += Counts[Bin] * Counts[Bin];
  Out[Thread] = Sum;
}

__global__ void fixed(const int *Keys, int *Out, int Rows, int Threads) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  int Counts[Bins] = {};
  for (int Row = 0; Row < Rows; ++Row) {
    const int Key = Keys[Row * Threads + Thread];
#pragma unroll
    for (int Bin = 0; Bin < Bins; ++Bin)
      if (Bin == Key)
        ++Counts[Bin];
  }
  int Sum = 0;
  for (int Bin = 0; Bin < Bins; ++Bin)
    Sum += Counts[Bin] * Counts[Bin];
  Out[Thread] = Sum;
}

void setUp(Bench &B) {
  const int Rows = 64;
  const int Threads = B.threads(Rows * sizeof(int));
  const auto Keys = B.randomInts(Rows * Threads, Bins);
  const auto Out = B.output<int>(Threads);
  B.flagged(flagged,
            [=] { flagged<<<Threads / 128, 128>>>(Keys, Out, Rows, Threads); });
  B.fixed(fixed,
          [=] { fixed<<<Threads / 128, 128>>>(Keys, Out, Rows, Threads); });
  B.expect(Out, [=](int Thread) {
    return sumOfSquaredCounts(Keys, Thread, Rows, Threads);
  });
}

} // namespace

WARPLINT_CASE("cuda-local-array", Tier::Default, "int[8], counter compared",
              "#pragma unroll", setUp);
