// One block has one multiprocessor.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

constexpr int Count = 1 << 22;

__global__ void flagged(const float *In, float *Out) {
  for (int I = threadIdx.x; I < Count; I += blockDim.x)
    Out[I] = 2 * In[I];
}

__global__ void fixed(const float *In, float *Out) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  Out[Thread] = 2 * In[Thread];
}

void setUp(Bench &B) {
  const auto In = B.randomFloats(Count);
  const auto Out = B.output<float>(Count);
  B.flagged(flagged, [=] { flagged<<<1, 512>>>(In, Out); });
  B.fixed(fixed, [=] { fixed<<<Count / 256, 256>>>(In, Out); });
  B.expect(Out, [=](int I) { return 2 * In.at(I); });
}

} // namespace

WARPLINT_CASE("cuda-underfilled-launch", Tier::Default,
              "one block, 4M elements", "spread the loop", setUp);
