// One operation on two floats rounds alike in both types, and 0.5 is exact as a
// float. So nvcc computes this in float.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

__global__ void flagged(const float *In, float *Out, int Steps) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  const float X = In[Thread];
  float Value = 0;
  for (int Step = 0; Step < Steps; ++Step)
    Value = (Value + X) * 0.5;
  Out[Thread] = Value;
}

__global__ void fixed(const float *In, float *Out, int Steps) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  const float X = In[Thread];
  float Value = 0;
  for (int Step = 0; Step < Steps; ++Step)
    Value = (Value + X) * 0.5f;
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
      Value = (Value + X) * 0.5;
    return Value;
  });
}

} // namespace

WARPLINT_CASE("cuda-double-promotion", Tier::Silent, "literal that folds away",
              "float literal", setUp);
