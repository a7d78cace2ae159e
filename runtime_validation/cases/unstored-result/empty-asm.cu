// An empty asm statement holds the work in the PTX. It leaves no instruction
// there, so ptxas then deletes the work.

#include "cases/Reference.cuh"
#include "gpu/ExpectKept.cuh"

using namespace warplint::validate;

namespace {

__global__ void flagged(const float *In, int Steps) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  const float X = In[Thread];
  float Value = 0;
  for (int Step = 0; Step < Steps; ++Step)
    Value = fmaf(Value, X, 1.0f);
  asm volatile("" : : "f"(Value));
}

__global__ void fixed(const float *In, int Steps) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  const float X = In[Thread];
  float Value = 0;
  for (int Step = 0; Step < Steps; ++Step)
    Value = fmaf(Value, X, 1.0f);
  warplint::keep(Value);
}

void setUp(Bench &B) {
  const int Steps = 1024;
  const int Threads = B.threads(2 * sizeof(float));
  const auto In = B.randomFloats(Threads);
  B.claimGrowth(Steps);
  B.flagged(flagged,
            [=](int Work) { flagged<<<Threads / 256, 256>>>(In, Work); });
  B.fixed(fixed, [=](int Work) { fixed<<<Threads / 256, 256>>>(In, Work); });
  expectKept(B, Side::Fixed, geometricSeries(In.at(0), Steps));
}

} // namespace

WARPLINT_CASE("cuda-unstored-result", Tier::Default, "empty asm as a sink",
              "warplint::keep", setUp);
