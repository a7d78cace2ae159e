// The arithmetic of each trip hides its load and store.

#include "cases/Reference.cuh"

using namespace warplint::validate;

namespace {

constexpr int Rows = 16;

__global__ void flagged(const float *In, float *Sums, int Threads) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  for (int Row = 0; Row < Rows; ++Row)
    Sums[Thread] += settle(In[Row * Threads + Thread]);
}

__global__ void fixed(const float *In, float *Sums, int Threads) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  float Sum = Sums[Thread];
  for (int Row = 0; Row < Rows; ++Row)
    Sum += settle(In[Row * Threads + Thread]);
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
    double Sum = Sums.at(Thread);
    for (int Row = 0; Row < Rows; ++Row)
      Sum += settle(In.at(Row * Threads + Thread));
    return Sum;
  });
}

} // namespace

WARPLINT_CASE("cuda-global-accumulator", Tier::Pedantic,
              "256 multiply-adds a trip", "local variable", setUp);
