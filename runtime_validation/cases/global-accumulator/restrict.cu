// Where the pointers cannot overlap, the compiler makes the fix itself.

#include "cases/Reference.cuh"

using namespace warplint::validate;

namespace {

constexpr int Rows = 64;

__global__ void flagged(const float *__restrict__ In, float *__restrict__ Sums,
                        int Threads) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  for (int Row = 0; Row < Rows; ++Row)
    Sums[Thread] += In[Row * Threads + Thread];
}

__global__ void fixed(const float *__restrict__ In, float *__restrict__ Sums,
                      int Threads) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  float Sum = Sums[Thread];
  for (int Row = 0; Row < Rows; ++Row)
    Sum += In[Row * Threads + Thread];
  Sums[Thread] = Sum;
}

void setUp(Bench &B) {
  const int Threads = B.threads((Rows + 1) * sizeof(float));
  const auto In = B.randomFloats(Rows * Threads);
  const auto Sums = B.randomFloats(Threads);
  B.flagged(flagged,
            [=] { flagged<<<Threads / 256, 256>>>(In, Sums, Threads); });
  B.fixed(fixed, [=] { fixed<<<Threads / 256, 256>>>(In, Sums, Threads); });
  B.expect(Sums, [=](int Thread) {
    return Sums.at(Thread) + sum(In, Thread, Rows, Threads);
  });
}

} // namespace

WARPLINT_CASE("cuda-global-accumulator", Tier::Silent, "__restrict__ pointers",
              "local variable", setUp);
