// 0.9 is a double, so each step converts to double and back. The conversions
// cost more than the arithmetic.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

__global__ void flagged(const float *In, float *Out, int Steps) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  const float X = In[Thread];
  float Value = 0;
  for (int Step = 0; Step < Steps; ++Step)
    Value = Value * 0.9 + X;
  Out[Thread] = Value;
}

__global__ void fixed(const float *In, float *Out, int Steps) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  const float X = In[Thread];
  float Value = 0;
  for (int Step = 0; Step < Steps; ++Step)
    Value = Value * 0.9f + X;
  Out[Thread] = Value;
}

void setUp(Bench &B) {
  const int Steps = 64;
  const int Threads = B.threads(2 * sizeof(float));
  const auto In = B.randomFloats(Threads);
  const auto Out = B.output<float>(Threads);
  B.flagged(flagged, [=] { flagged<<<Threads / 256, 256>>>(In, Out, Steps); });
  B.fixed(fixed, [=] { fixed<<<Threads / 256, 256>>>(In, Out, Steps); });
  B.expect(Out, [=](int Thread) {
    const double X = In.at(Thread);
    double Value = 0;
    for (int Step = 0; Step < Steps; ++Step)
      Value = Value * 0.9 + X;
    return Value;
  });
}

} // namespace

WARPLINT_CASE("cuda-double-promotion", Tier::Default,
              "double literal in a loop", "float literal", setUp);
