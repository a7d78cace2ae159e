// Memory is fetched in sectors, so reading one field of each record also
// fetches the fields around it.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

struct Particle {
  float Mass;
  float Position[3], Velocity[3], Force[3], Spin[3], Colour[3];
};

__global__ void flagged(const Particle *Records, float *Out) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  Out[Thread] = 2 * Records[Thread].Mass;
}

__global__ void fixed(const float *Masses, float *Out) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  Out[Thread] = 2 * Masses[Thread];
}

void setUp(Bench &B) {
  const int Fields = sizeof(Particle) / sizeof(float);
  const int Threads = B.threads(sizeof(Particle));
  const auto Records = B.randomFloats(Fields * Threads);
  const auto Masses = B.randomFloats(Threads);
  const auto Out = B.output<float>(Threads);
  B.flagged(flagged, [=] {
    flagged<<<Threads / 256, 256>>>(Records.as<Particle>(), Out);
  });
  B.fixed(fixed, [=] { fixed<<<Threads / 256, 256>>>(Masses, Out); });
  B.expect(Side::Flagged, Out,
           [=](int I) { return 2 * Records.at(I * Fields); });
  B.expect(Side::Fixed, Out, [=](int I) { return 2 * Masses.at(I); });
}

} // namespace

WARPLINT_CASE("cuda-strided-access", Tier::Default,
              "read a field, 64-byte record", "an array for the field", setUp);
