// The driver reserves the whole frame for every thread that the GPU can hold,
// however little of it is used.

#include "cases/Reference.cuh"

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

template <int Rows>
__global__ void fixed(const float *In, float *Out, int Threads) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  float Samples[Rows];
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

void setUp(Bench &B) {
  constexpr int Rows = 16;
  const int Threads = B.threads(Rows * sizeof(float));
  const auto In = B.randomFloats(Rows * Threads);
  const auto Out = B.output<float>(Threads);
  B.claimMemory();
  B.flagged(flagged,
            [=] { flagged<<<Threads / 128, 128>>>(In, Out, Rows, Threads); });
  B.fixed(fixed<Rows>,
          [=] { fixed<Rows><<<Threads / 128, 128>>>(In, Out, Threads); });
  B.expect(Out, [=](int Thread) { return spread(In, Thread, Rows, Threads); });
}

} // namespace

WARPLINT_CASE("cuda-local-array", Tier::Default, "float[1024], 16 used",
              "shrink it", setUp);
