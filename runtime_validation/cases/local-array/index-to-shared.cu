// Lanes that index a local array differently touch different cache lines. In
// shared memory, a column for each thread is free of conflicts for any index.

#include "cases/Reference.cuh"

using namespace warplint::validate;

namespace {

constexpr int Bins = 32;

__global__ void flagged(const int *Keys, int *Out, int Rows, int Threads) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  int Counts[Bins] = {};
  for (int Row = 0; Row < Rows; ++Row)
    ++Counts[Keys[Row * Threads + Thread]];
  int Sum = 0;
  for (int Bin = 0; Bin < Bins; ++Bin)
    Sum += Counts[Bin] * Counts[Bin];
  Out[Thread] = Sum;
}

__global__ void fixed(const int *Keys, int *Out, int Rows, int Threads) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  __shared__ int Counts[Bins][128];
  for (int Bin = 0; Bin < Bins; ++Bin)
    Counts[Bin][threadIdx.x] = 0;
  for (int Row = 0; Row < Rows; ++Row)
    ++Counts[Keys[Row * Threads + Thread]][threadIdx.x];
  int Sum = 0;
  for (int Bin = 0; Bin < Bins; ++Bin)
    Sum += Counts[Bin][threadIdx.x] * Counts[Bin][threadIdx.x];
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

WARPLINT_CASE("cuda-local-array", Tier::Default, "int[32], run-time index",
              "shared memory", setUp);
