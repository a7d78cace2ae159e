// A store to part of a sector makes the GPU read the rest of it from memory
// first.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

struct Particle {
  float Mass;
  float Charge, Position[3], Velocity[3];
};

__global__ void flagged(const float *In, Particle *Records) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  Records[Thread].Mass = 2 * In[Thread];
}

__global__ void fixed(const float *In, float *Masses) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  Masses[Thread] = 2 * In[Thread];
}

void setUp(Bench &B) {
  const int Fields = sizeof(Particle) / sizeof(float);
  const int Threads = B.threads(sizeof(Particle));
  const auto In = B.randomFloats(Threads);
  const auto Records = B.randomFloats(Fields * Threads);
  const auto Masses = B.output<float>(Threads);
  B.flagged(flagged, [=] {
    flagged<<<Threads / 256, 256>>>(In, Records.as<Particle>());
  });
  B.fixed(fixed, [=] { fixed<<<Threads / 256, 256>>>(In, Masses); });
  B.expect(Side::Flagged, Records, [=](int I) {
    return I % Fields ? Records.at(I) : 2 * In.at(I / Fields);
  });
  B.expect(Side::Fixed, Masses, [=](int I) { return 2 * In.at(I); });
}

} // namespace

WARPLINT_CASE("cuda-strided-access", Tier::Default,
              "write a field, 32-byte record", "an array for the field", setUp);
