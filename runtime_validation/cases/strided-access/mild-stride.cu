// A stride of two doubles the sectors of one load, which arithmetic hides.

#include "cases/Reference.cuh"

using namespace warplint::validate;

namespace {

__global__ void flagged(const float *In, float *Out) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  Out[Thread] = settle(In[2 * Thread]);
}

__global__ void fixed(const float *In, float *Out) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  Out[Thread] = settle(In[Thread]);
}

void setUp(Bench &B) {
  const int Threads = B.threads(2 * sizeof(float));
  const auto In = B.randomFloats(2 * Threads);
  const auto Out = B.output<float>(Threads);
  B.flagged(flagged, [=] { flagged<<<Threads / 256, 256>>>(In, Out); });
  B.fixed(fixed, [=] { fixed<<<Threads / 256, 256>>>(In, Out); });
  B.expect(Side::Flagged, Out, [=](int I) { return settle(In.at(2 * I)); });
  B.expect(Side::Fixed, Out, [=](int I) { return settle(In.at(I)); });
}

} // namespace

WARPLINT_CASE("cuda-strided-access", Tier::Pedantic,
              "stride 2, 256 multiply-adds", "packed input", setUp);
