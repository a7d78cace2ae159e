// The GPU starts blocks, and waits for loads, at a rate that does not depend
// on their width.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

// warplint: typical gridDim.x=262144
__global__ void flagged(const unsigned short *In, unsigned short *Out) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  Out[Thread] = In[Thread] & 0x7f7f;
}

__global__ void fixed(const uint4 *In, uint4 *Out) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  constexpr unsigned Mask = 0x7f7f7f7f;
  const uint4 V = In[Thread];
  Out[Thread] = {V.x & Mask, V.y & Mask, V.z & Mask, V.w & Mask};
}

void setUp(Bench &B) {
  const int Vectors = B.threads(2 * sizeof(uint4));
  const auto In = B.randomInts(4 * Vectors, 1 << 24);
  const auto Out = B.output<int>(4 * Vectors);
  B.flagged(flagged, [=] {
    flagged<<<Vectors / 32, 256>>>(In.as<unsigned short>(),
                                   Out.as<unsigned short>());
  });
  B.fixed(fixed, [=] {
    fixed<<<Vectors / 256, 256>>>(In.as<uint4>(), Out.as<uint4>());
  });
  B.expect(Out, [=](int I) { return In.at(I) & 0x7f7f7f7f; });
}

} // namespace

WARPLINT_CASE("cuda-narrow-access", Tier::Default, "two bytes a thread",
              "16 bytes a thread", setUp);
