// Each thread averages its scratch slice down to one value.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

// Flagged:
__global__ void flagged(const float *In, float *Work, float *Out, int Length) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  float *Own = Work + Thread * Length;
  for (int I = 0; I < Length; ++I)
    Own[I] = In[Thread] + I;
  for (int Left = Length - 1; Left > 0; --Left)
    for (int I = 0; I < Left; ++I)
      Own[I] = 0.5f * (Own[I] + Own[I + 1]);
  Out[Thread] = Own[0];
}

void launchFlagged(const float *In, float *Out, int Threads, int Length) {
  float *Work = nullptr;
  cudaMalloc(&Work, sizeof(float) * Threads * Length);
  flagged<<<Threads / 256, 256>>>(In, Work, Out, Length);
  cudaFree(Work);
}

// Fixed:
__global__ void fixed(const float *In, float *Work, float *Out, int Length) {
  const size_t slices = size_t{gridDim.x} * blockDim.x;
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  float *Own = Work + Thread;
  for (int I = 0; I < Length; ++I)
    Own[I * slices] = In[Thread] + I;
  for (int Left = Length - 1; Left > 0; --Left)
    for (int I = 0; I < Left; ++I)
      Own[I * slices] = 0.5f * (Own[I * slices] + Own[(I + 1) * slices]);
  Out[Thread] = Own[0];
}

void launchFixed(const float *In, float *Out, int Threads, int Length) {
  float *Work = nullptr;
  cudaMalloc(&Work, sizeof(float) * Threads * Length);
  fixed<<<Threads / 256, 256>>>(In, Work, Out, Length);
  cudaFree(Work);
}

// End.

void setUp(Bench &B) {
  constexpr int Threads = 1 << 18, Length = 101;
  const auto In = B.randomFloats(Threads);
  const auto Out = B.output<float>(Threads);
  B.flagged(flagged, [=] { launchFlagged(In, Out, Threads, Length); });
  B.fixed(fixed, [=] { launchFixed(In, Out, Threads, Length); });
  B.expect(Out, [=](int Thread) { return In.at(Thread) + (Length - 1) / 2.0; });
}

} // namespace

WARPLINT_CASE("cuda-non-interleaved-buffer", Tier::Default,
              "scratch, with its allocation", "warplint's interleaving", setUp);
