// A bandwidth test that only loads into a variable loads nothing.

#include "gpu/ExpectKept.cuh"

using namespace warplint::validate;

namespace {

__global__ void flagged(const float *In, int Rows, int Threads) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  for (int Row = 0; Row < Rows; ++Row) {
    const float Value = In[Row * Threads + Thread];
    (void)Value;
  }
}

__global__ void fixed(const float *In, int Rows, int Threads) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  for (int Row = 0; Row < Rows; ++Row) {
    const float Value = In[Row * Threads + Thread];
    warplint::keep(Value);
  }
}

void setUp(Bench &B) {
  const int Rows = 64;
  const int Threads = B.threads(Rows * sizeof(float));
  const auto In = B.randomFloats(Rows * Threads);
  B.claimGrowth(Rows);
  B.flagged(flagged, [=](int Work) {
    flagged<<<Threads / 256, 256>>>(In, Work, Threads);
  });
  B.fixed(fixed,
          [=](int Work) { fixed<<<Threads / 256, 256>>>(In, Work, Threads); });
  expectKept(B, Side::Fixed, In.at(Rows * Threads - 1));
}

} // namespace

WARPLINT_CASE("cuda-unstored-result", Tier::Default, "loads, values unused",
              "warplint::keep", setUp);
