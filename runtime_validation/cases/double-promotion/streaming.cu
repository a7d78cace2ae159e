// A kernel that waits for memory has time for a few conversions.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

__global__ void flagged(const float *In, float *Out) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  Out[Thread] = In[Thread] * 0.9 + 0.1;
}

__global__ void fixed(const float *In, float *Out) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  Out[Thread] = In[Thread] * 0.9f + 0.1f;
}

void setUp(Bench &B) {
  const int Threads = B.threads(2 * sizeof(float));
  const auto In = B.randomFloats(Threads);
  const auto Out = B.output<float>(Threads);
  B.flagged(flagged, [=] { flagged<<<Threads / 256, 256>>>(In, Out); });
  B.fixed(fixed, [=] { fixed<<<Threads / 256, 256>>>(In, Out); });
  B.expect(Out, [=](int Thread) { return In.at(Thread) * 0.9 + 0.1; });
}

} // namespace

WARPLINT_CASE("cuda-double-promotion", Tier::Pedantic,
              "double literal, one for each load", "float literal", setUp);
