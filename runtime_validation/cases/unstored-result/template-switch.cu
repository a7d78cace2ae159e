// Switching the store off to time the arithmetic alone switches the arithmetic
// off too.

#include "cases/Reference.cuh"
#include "gpu/ExpectKept.cuh"

using namespace warplint::validate;

namespace {

template <bool Store>
__global__ void flagged(const float *In, float *Out, int Steps) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  const float X = In[Thread];
  float Value = 0;
  for (int Step = 0; Step < Steps; ++Step)
    Value = fmaf(Value, X, 1.0f);
  if (Store)
    Out[Thread] = Value;
}

template <bool Store>
__global__ void fixed(const float *In, float *Out, int Steps) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  const float X = In[Thread];
  float Value = 0;
  for (int Step = 0; Step < Steps; ++Step)
    Value = fmaf(Value, X, 1.0f);
  if (Store)
    Out[Thread] = Value;
  else
    warplint::keep(Value);
}

void setUp(Bench &B) {
  const int Steps = 1024;
  const int Threads = B.threads(2 * sizeof(float));
  const auto In = B.randomFloats(Threads);
  B.claimGrowth(Steps);
  B.flagged(flagged<false>, [=](int Work) {
    flagged<false><<<Threads / 256, 256>>>(In, nullptr, Work);
  });
  B.fixed(fixed<false>, [=](int Work) {
    fixed<false><<<Threads / 256, 256>>>(In, nullptr, Work);
  });
  expectKept(B, Side::Fixed, geometricSeries(In.at(0), Steps));
}

} // namespace

WARPLINT_CASE("cuda-unstored-result", Tier::Default,
              "store off by template argument", "warplint::keep", setUp);
