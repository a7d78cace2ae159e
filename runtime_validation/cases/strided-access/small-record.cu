// Half of each sector is wasted, which costs little next to the rest of a
// kernel's traffic.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

struct Ion {
  float Mass;
  float Charge;
};

__global__ void flagged(const Ion *Records, float *Out) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  Out[Thread] = 2 * Records[Thread].Mass;
}

__global__ void fixed(const float *Masses, float *Out) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  Out[Thread] = 2 * Masses[Thread];
}

void setUp(Bench &B) {
  const int Fields = sizeof(Ion) / sizeof(float);
  const int Threads = B.threads(sizeof(Ion));
  const auto Records = B.randomFloats(Fields * Threads);
  const auto Masses = B.randomFloats(Threads);
  const auto Out = B.output<float>(Threads);
  B.flagged(flagged,
            [=] { flagged<<<Threads / 256, 256>>>(Records.as<Ion>(), Out); });
  B.fixed(fixed, [=] { fixed<<<Threads / 256, 256>>>(Masses, Out); });
  B.expect(Side::Flagged, Out,
           [=](int I) { return 2 * Records.at(I * Fields); });
  B.expect(Side::Fixed, Out, [=](int I) { return 2 * Masses.at(I); });
}

} // namespace

WARPLINT_CASE("cuda-strided-access", Tier::Pedantic,
              "read a field, 8-byte record", "an array for the field", setUp);
