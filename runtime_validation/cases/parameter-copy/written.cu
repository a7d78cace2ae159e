// Constant memory cannot be written, so changing one element copies them all.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

constexpr int Length = 256;

struct Filter {
  float Taps[Length];
};

__global__ void flagged(Filter F, const float *In, float *Out, int Used) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  const float X = In[Thread];
  F.Taps[0] = X;
  float Value = 0;
  for (int I = 0; I < Used; ++I)
    Value = Value * X + F.Taps[I];
  Out[Thread] = Value;
}

__global__ void fixed(__grid_constant__ const Filter F, const float *In,
                      float *Out, int Used) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  const float X = In[Thread];
  float Value = X;
  for (int I = 1; I < Used; ++I)
    Value = Value * X + F.Taps[I];
  Out[Thread] = Value;
}

void setUp(Bench &B) {
  const int Used = 4;
  const int Threads = B.threads(2 * sizeof(float));
  const auto In = B.randomFloats(Threads);
  const auto Out = B.output<float>(Threads);
  Filter F;
  for (int I = 0; I < Length; ++I)
    F.Taps[I] = 1.0f / (I + 1);
  B.flagged(flagged,
            [=] { flagged<<<Threads / 256, 256>>>(F, In, Out, Used); });
  B.fixed(fixed, [=] { fixed<<<Threads / 256, 256>>>(F, In, Out, Used); });
  B.expect(Out, [=](int Thread) {
    double Value = In.at(Thread);
    for (int I = 1; I < Used; ++I)
      Value = Value * In.at(Thread) + F.Taps[I];
    return Value;
  });
}

} // namespace

WARPLINT_CASE("cuda-parameter-copy", Tier::Default, "1 KiB, written to",
              "change a local variable", setUp);
