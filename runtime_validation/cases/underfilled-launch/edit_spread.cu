// One block walks a large array.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

// Flagged:
__global__ void flagged(const float *In, float *Out) {
  for (int I = threadIdx.x; I < 1 << 24; I += blockDim.x)
    Out[I] = 2 * In[I];
}

void launchFlagged(const float *In, float *Out) {
  flagged<<<1, 256>>>(In, Out);
}

// Fixed:
__global__ void fixed(const float *In, float *Out) {
  for (int I = threadIdx.x + blockIdx.y * blockDim.x; I < 1 << 24;
       I += gridDim.y * blockDim.x)
    Out[I] = 2 * In[I];
}

void launchFixed(const float *In, float *Out) {
  fixed<<<dim3(1, 1024), 256>>>(In, Out);
}

// End.

void setUp(Bench &B) {
  constexpr int Count = 1 << 24;
  const auto In = B.randomFloats(Count);
  const auto Out = B.output<float>(Count);
  B.flagged(flagged, [=] { launchFlagged(In, Out); });
  B.fixed(fixed, [=] { launchFixed(In, Out); });
  B.expect(Out, [=](int I) { return 2 * In.at(I); });
}

} // namespace

WARPLINT_CASE("cuda-underfilled-launch", Tier::Default,
              "one block for 16M elements", "warplint's more blocks", setUp);
