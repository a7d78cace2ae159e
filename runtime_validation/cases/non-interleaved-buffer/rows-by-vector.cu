// The rows stay where they are, and each load moves four elements.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

constexpr int Length = 32;

__global__ void flagged(const float *In, float *Out) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  float Sum = 0;
  for (int I = 0; I < Length; ++I)
    Sum += In[Thread * Length + I];
  Out[Thread] = Sum;
}

__global__ void fixed(const float *In, float *Out) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  const auto *Row = reinterpret_cast<const float4 *>(In + Thread * Length);
  float Sum = 0;
  for (int I = 0; I < Length / 4; ++I) {
    const float4 Four = Row[I];
    Sum += Four.x + Four.y + Four.z + Four.w;
  }
  Out[Thread] = Sum;
}

void setUp(Bench &B) {
  const int Threads = B.threads(Length * sizeof(float));
  const auto In = B.randomFloats(Threads * Length);
  const auto Out = B.output<float>(Threads);
  B.flagged(flagged, [=] { flagged<<<Threads / 256, 256>>>(In, Out); });
  B.fixed(fixed, [=] { fixed<<<Threads / 256, 256>>>(In, Out); });
  B.expect(Out, [=](int Thread) {
    double Sum = 0;
    for (int I = 0; I < Length; ++I)
      Sum += In.at(Thread * Length + I);
    return Sum;
  });
}

} // namespace

WARPLINT_CASE("cuda-non-interleaved-buffer", Tier::Default,
              "row of 32 floats, summed", "float4 loads", setUp);
