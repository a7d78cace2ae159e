// The rows stay where they are, and each store moves four elements.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

constexpr int Length = 8;

__global__ void flagged(const float *In, float *Out) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  const float X = In[Thread];
  for (int I = 0; I < Length; ++I)
    Out[Thread * Length + I] = X + I;
}

__global__ void fixed(const float *In, float *Out) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  const float X = In[Thread];
  auto *Row = reinterpret_cast<float4 *>(Out + Thread * Length);
  for (int I = 0; I < Length; I += 4)
    Row[I / 4] = make_float4(X + I, X + (I + 1), X + (I + 2), X + (I + 3));
}

void setUp(Bench &B) {
  const int Threads = B.threads((Length + 1) * sizeof(float));
  const auto In = B.randomFloats(Threads);
  const auto Out = B.output<float>(Threads * Length);
  B.flagged(flagged, [=] { flagged<<<Threads / 256, 256>>>(In, Out); });
  B.fixed(fixed, [=] { fixed<<<Threads / 256, 256>>>(In, Out); });
  B.expect(Out, [=](int I) { return In.at(I / Length) + I % Length; });
}

} // namespace

WARPLINT_CASE("cuda-non-interleaved-buffer", Tier::Default,
              "row of 8 floats, written", "float4 stores", setUp);
