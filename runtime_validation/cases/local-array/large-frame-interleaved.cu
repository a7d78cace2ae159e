// A frame is reserved for every thread that the GPU can hold, a buffer only
// for those that are launched. This saves memory, not time, and only for a
// grid that does not fill the GPU.

#include "cases/Reference.cuh"

#include <algorithm>

using namespace warplint::validate;

namespace {

__global__ void flagged(const float *In, float *Out, int Rows, int Threads) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  float Samples[1024];
  float Mean = 0;
  for (int Row = 0; Row < Rows; ++Row) {
    Samples[Row] = In[Row * Threads + Thread];
    Mean += Samples[Row];
  }
  Mean /= Rows;
  float Sum = 0;
  for (int Row = 0; Row < Rows; ++Row)
    Sum += fabsf(Samples[Row] - Mean);
  Out[Thread] = Sum;
}

__global__ void fixed(const float *In, float *Out, float *__restrict__ Samples,
                      int Rows, int Threads) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  float Mean = 0;
  for (int Row = 0; Row < Rows; ++Row) {
    Samples[Row * Threads + Thread] = In[Row * Threads + Thread];
    Mean += Samples[Row * Threads + Thread];
  }
  Mean /= Rows;
  float Sum = 0;
  for (int Row = 0; Row < Rows; ++Row)
    Sum += fabsf(Samples[Row * Threads + Thread] - Mean);
  Out[Thread] = Sum;
}

void setUp(Bench &B) {
  const int Rows = 1024;
  const int Threads =
      std::min(B.threads(Rows * sizeof(float)), B.multiprocessors() * 256);
  const auto In = B.randomFloats(Rows * Threads);
  const auto Samples = B.scratch(Rows * Threads);
  const auto Out = B.output<float>(Threads);
  B.claimMemory();
  B.flagged(flagged,
            [=] { flagged<<<Threads / 128, 128>>>(In, Out, Rows, Threads); });
  B.fixed(fixed, [=] {
    fixed<<<Threads / 128, 128>>>(In, Out, Samples, Rows, Threads);
  });
  B.expect(Out, [=](int Thread) { return spread(In, Thread, Rows, Threads); });
}

} // namespace

WARPLINT_CASE("cuda-local-array", Tier::Default, "float[1024], all used",
              "interleaved buffer", setUp);
