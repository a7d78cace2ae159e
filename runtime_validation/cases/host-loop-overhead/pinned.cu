// Pinning memory goes through the operating system.

#include "cases/HostClock.cuh"

using namespace warplint::validate;

namespace {

constexpr int Count = 1 << 16, Steps = 16;

__global__ void flagged(const float *In, float *Out, float *Scratch) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  Out[Thread] = Scratch[Thread] = 2 * In[Thread];
}

__global__ void fixed(const float *In, float *Out, float *Scratch) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  Out[Thread] = Scratch[Thread] = 2 * In[Thread];
}

void each(const float *In, float *Out) {
  for (int Step = 0; Step < Steps; ++Step) {
    float *Scratch = nullptr;
    cudaMallocHost(&Scratch, Count * sizeof(float));
    flagged<<<Count / 256, 256>>>(In, Out, Scratch);
    cudaFreeHost(Scratch);
  }
}

void once(const float *In, float *Out) {
  float *Scratch = nullptr;
  cudaMallocHost(&Scratch, Count * sizeof(float));
  for (int Step = 0; Step < Steps; ++Step)
    fixed<<<Count / 256, 256>>>(In, Out, Scratch);
  cudaFreeHost(Scratch);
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
              "cudaMallocHost in each of 16 trips", "allocate once", setUp);
