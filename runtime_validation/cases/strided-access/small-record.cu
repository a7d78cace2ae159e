// L2 must read a sector before it can write a part of it, so even a small
// record costs a store much.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

struct Ion {
  float Mass;
  float Charge;
  float Radius;
};

__global__ void flagged(const float *In, Ion *Records) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  Records[Thread].Mass = 2 * In[Thread];
}

__global__ void fixed(const float *In, float *Masses) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  Masses[Thread] = 2 * In[Thread];
}

void setUp(Bench &B) {
  const int Fields = sizeof(Ion) / sizeof(float);
  const int Threads = B.threads(sizeof(Ion));
  const auto In = B.randomFloats(Threads);
  const auto Records = B.randomFloats(Fields * Threads);
  const auto Masses = B.output<float>(Threads);
  B.flagged(flagged,
            [=] { flagged<<<Threads / 256, 256>>>(In, Records.as<Ion>()); });
  B.fixed(fixed, [=] { fixed<<<Threads / 256, 256>>>(In, Masses); });
  B.expect(Side::Flagged, Records, [=](int I) {
    return I % Fields ? Records.at(I) : 2 * In.at(I / Fields);
  });
  B.expect(Side::Fixed, Masses, [=](int I) { return 2 * In.at(I); });
}

} // namespace

WARPLINT_CASE("cuda-strided-access", Tier::Default,
              "write a field, 12-byte record", "an array for the field", setUp);
