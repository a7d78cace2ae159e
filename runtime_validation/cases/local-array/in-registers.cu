// Size alone does not send an array to local memory. This one stays in
// registers, and moving it gains nothing.

#include "cases/Reference.cuh"

using namespace warplint::validate;

namespace {

constexpr int Filters = 64;

__global__ void flagged(const float *In, float *Out, int Rows, int Threads) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  float State[Filters] = {};
  for (int Row = 0; Row < Rows; ++Row) {
    const float X = In[Row * Threads + Thread];
    for (int F = 0; F < Filters; ++F)
      State[F] = State[F] * (F * (1.0f / Filters)) + X;
  }
  float Sum = 0;
  for (int F = 0; F < Filters; ++F)
    Sum += State[F];
  Out[Thread] = Sum;
}

__global__ void fixed(const float *In, float *Out, int Rows, int Threads) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  __shared__ float State[Filters][128];
  for (int F = 0; F < Filters; ++F)
    State[F][threadIdx.x] = 0;
  for (int Row = 0; Row < Rows; ++Row) {
    const float X = In[Row * Threads + Thread];
    for (int F = 0; F < Filters; ++F)
      State[F][threadIdx.x] =
          State[F][threadIdx.x] * (F * (1.0f / Filters)) + X;
  }
  float Sum = 0;
  for (int F = 0; F < Filters; ++F)
    Sum += State[F][threadIdx.x];
  Out[Thread] = Sum;
}

void setUp(Bench &B) {
  const int Rows = 64;
  const int Threads = B.threads(Rows * sizeof(float));
  const auto In = B.randomFloats(Rows * Threads);
  const auto Out = B.output<float>(Threads);
  B.flagged(flagged,
            [=] { flagged<<<Threads / 128, 128>>>(In, Out, Rows, Threads); });
  B.fixed(fixed,
          [=] { fixed<<<Threads / 128, 128>>>(In, Out, Rows, Threads); });
  B.expect(Out, [=](int Thread) {
    return filterBank(In, Thread, Rows, Threads, Filters);
  });
}

} // namespace

WARPLINT_CASE("cuda-local-array", Tier::Silent, "float[64], constant indices",
              "shared memory", setUp);
