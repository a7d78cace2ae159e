// A block takes a whole warp and a slot of its multiprocessor, however few
// threads it has.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

__global__ void flagged(const float *In, float *Out) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  Out[Thread] = 2 * In[Thread];
}

__global__ void fixed(const float *In, float *Out) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  Out[Thread] = 2 * In[Thread];
}

void setUp(Bench &B) {
  const int Count = B.threads(2 * sizeof(float));
  const auto In = B.randomFloats(Count);
  const auto Out = B.output<float>(Count);
  B.flagged(flagged, [=] { flagged<<<Count / 8, 8>>>(In, Out); });
  B.fixed(fixed, [=] { fixed<<<Count / 256, 256>>>(In, Out); });
  B.expect(Out, [=](int I) { return 2 * In.at(I); });
}

} // namespace

WARPLINT_CASE("cuda-underfilled-launch", Tier::Default, "blocks of 8 threads",
              "blocks of 256", setUp);
