// Each thread adds a column of its own length to its element.

#include "cases/Reference.cuh"
#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

// Flagged:
__global__ void flagged(const float *In, float *Sums, int Rows) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  for (int Row = 0; Row < Rows - Thread % 2; ++Row)
    Sums[Thread] += In[Row * 1024 + Thread % 1024];
}

void launchFlagged(const float *In, float *Sums, int Threads, int Rows) {
  flagged<<<Threads / 256, 256>>>(In, Sums, Rows);
}

// Fixed:
__global__ void fixed(const float *__restrict__ In, float *__restrict__ Sums,
                      int Rows) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  for (int Row = 0; Row < Rows - Thread % 2; ++Row)
    Sums[Thread] += In[Row * 1024 + Thread % 1024];
}

void launchFixed(const float *In, float *Sums, int Threads, int Rows) {
  fixed<<<Threads / 256, 256>>>(In, Sums, Rows);
}

// End.

void setUp(Bench &B) {
  constexpr int Threads = 1 << 20, Rows = 64;
  const auto In = B.randomFloats(Rows * 1024);
  const auto Sums = B.randomFloats(Threads);
  B.flagged(flagged, [=] { launchFlagged(In, Sums, Threads, Rows); });
  B.fixed(fixed, [=] { launchFixed(In, Sums, Threads, Rows); });
  B.expect(Sums, [=](int Thread) {
    return Sums.at(Thread) + sum(In, Thread % 1024, Rows - Thread % 2, 1024);
  });
}

} // namespace

WARPLINT_CASE("cuda-global-accumulator", Tier::Default,
              "trips that differ by thread", "warplint's __restrict__", setUp);
