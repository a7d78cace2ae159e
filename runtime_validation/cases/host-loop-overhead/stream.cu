// A new stream costs more than a small launch.

#include "cases/HostClock.cuh"

using namespace warplint::validate;

namespace {

constexpr int Count = 1 << 16, Steps = 16;

__global__ void flagged(const float *In, float *Out) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  Out[Thread] = 2 * In[Thread];
}

__global__ void fixed(const float *In, float *Out) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  Out[Thread] = 2 * In[Thread];
}

void each(const float *In, float *Out) {
  for (int Step = 0; Step < Steps; ++Step) {
    cudaStream_t Stream = nullptr;
    cudaStreamCreate(&Stream);
    flagged<<<Count / 256, 256, 0, Stream>>>(In, Out);
    cudaStreamDestroy(Stream);
  }
}

void once(const float *In, float *Out) {
  cudaStream_t Stream = nullptr;
  cudaStreamCreate(&Stream);
  for (int Step = 0; Step < Steps; ++Step)
    fixed<<<Count / 256, 256, 0, Stream>>>(In, Out);
  cudaStreamDestroy(Stream);
}

void setUp(Bench &B) {
  const auto In = B.randomFloats(Count);
  const auto Out = B.output<float>(Count);
  B.flagged(flagged, byHostClock([=] { each(In, Out); }));
  B.fixed(fixed, byHostClock([=] { once(In, Out); }));
  B.expect(Out, [=](int I) { return 2 * In.at(I); });
}

} // namespace

WARPLINT_CASE("cuda-host-loop-overhead", Tier::Default,
              "a stream in each of 16 trips", "create it once", setUp);
