// One division hides behind the loads of a kernel that waits for memory.

#include "cases/Reference.cuh"

using namespace warplint::validate;

namespace {

__global__ void flagged(const float4 *In, float *Out, int Wide) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  const float4 V = In[Thread];
  Out[Thread] = V.x + V.y + V.z + V.w + Thread % Wide;
}

__global__ void fixed(const float4 *In, float *Out, int Wide) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  const float4 V = In[Thread];
  Out[Thread] = V.x + V.y + V.z + V.w + (Thread & (Wide - 1));
}

void setUp(Bench &B) {
  const int Wide = 256, Count = B.threads(5 * sizeof(float));
  const auto In = B.randomFloats(4 * Count);
  const auto Out = B.output<float>(Count);
  B.flagged(flagged,
            [=] { flagged<<<Count / 256, 256>>>(In.as<float4>(), Out, Wide); });
  B.fixed(fixed,
          [=] { fixed<<<Count / 256, 256>>>(In.as<float4>(), Out, Wide); });
  B.expect(Out, [=](int I) { return sum(In, 4 * I, 4, 1) + I % Wide; });
}

} // namespace

WARPLINT_CASE("cuda-index-division", Tier::Silent,
              "one division, bound by memory", "a mask", setUp);
