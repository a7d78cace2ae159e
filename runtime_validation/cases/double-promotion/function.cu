// A double argument chooses the double form of a function.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

__global__ void flagged(const float *In, float *Out, int Steps) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  const float X = In[Thread];
  float Value = 0;
  for (int Step = 0; Step < Steps; ++Step)
    Value = pow(Value + X, 0.3);
  Out[Thread] = Value;
}

__global__ void fixed(const float *In, float *Out, int Steps) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  const float X = In[Thread];
  float Value = 0;
  for (int Step = 0; Step < Steps; ++Step)
    Value = powf(Value + X, 0.3f);
  Out[Thread] = Value;
}

void setUp(Bench &B) {
  const int Steps = 4;
  const int Threads = B.threads(2 * sizeof(float));
  const auto In = B.randomFloats(Threads);
  const auto Out = B.output<float>(Threads);
  B.flagged(flagged, [=] { flagged<<<Threads / 256, 256>>>(In, Out, Steps); });
  B.fixed(fixed, [=] { fixed<<<Threads / 256, 256>>>(In, Out, Steps); });
  B.expect(Out, [=](int Thread) {
    const double X = In.at(Thread);
    double Value = 0;
    for (int Step = 0; Step < Steps; ++Step)
      Value = pow(Value + X, 0.3);
    return Value;
  });
}

} // namespace

WARPLINT_CASE("cuda-double-promotion", Tier::Default, "double pow in a loop",
              "powf", setUp);
