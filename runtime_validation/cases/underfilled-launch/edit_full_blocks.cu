// Each element has a block of one thread.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

// Flagged:
__global__ void flagged(const float *In, float *Out, int Count) {
  const int I = blockIdx.x;
  if (I < Count)
    Out[I] = 2 * In[I];
}

void launchFlagged(const float *In, float *Out, int Count) {
  flagged<<<Count, 1>>>(In, Out, Count);
}

// Fixed:
__global__ void fixed(const float *In, float *Out, int Count) {
  const int I = blockIdx.x * blockDim.x + threadIdx.x;
  if (I < Count)
    Out[I] = 2 * In[I];
}

void launchFixed(const float *In, float *Out, int Count) {
  fixed<<<(Count + 255) / 256, 256>>>(In, Out, Count);
}

// End.

void setUp(Bench &B) {
  constexpr int Count = 1 << 24;
  const auto In = B.randomFloats(Count);
  const auto Out = B.output<float>(Count);
  B.flagged(flagged, [=] { launchFlagged(In, Out, Count); });
  B.fixed(fixed, [=] { launchFixed(In, Out, Count); });
  B.expect(Out, [=](int I) { return 2 * In.at(I); });
}

} // namespace

WARPLINT_CASE("cuda-underfilled-launch", Tier::Default, "blocks of one thread",
              "warplint's fuller blocks", setUp);
