// The store to Level may change Rates for all that the compiler knows, so each
// step loads the rates again and stores the level.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

__global__ void flagged(const float *Rates, float *Level, int Steps) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  for (int Step = 0; Step < Steps; ++Step)
    Level[Thread] =
        Level[Thread] * Rates[2 * blockIdx.x] + Rates[2 * blockIdx.x + 1];
}

__global__ void fixed(const float *Rates, float *Level, int Steps) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  const float Decay = Rates[2 * blockIdx.x];
  const float Inflow = Rates[2 * blockIdx.x + 1];
  for (int Step = 0; Step < Steps; ++Step)
    Level[Thread] = Level[Thread] * Decay + Inflow;
}

void setUp(Bench &B) {
  const int Steps = 128;
  const int Threads = B.threads(sizeof(float));
  const auto Rates = B.randomFloats(Threads / 256 * 2);
  const auto Level = B.randomFloats(Threads);
  B.flagged(flagged,
            [=] { flagged<<<Threads / 256, 256>>>(Rates, Level, Steps); });
  B.fixed(fixed, [=] { fixed<<<Threads / 256, 256>>>(Rates, Level, Steps); });
  B.expect(Level, [=](int Thread) {
    const int Block = Thread / 256;
    double Value = Level.at(Thread);
    for (int Step = 0; Step < Steps; ++Step)
      Value = Value * Rates.at(2 * Block) + Rates.at(2 * Block + 1);
    return Value;
  });
}

} // namespace

WARPLINT_CASE("cuda-block-uniform-load", Tier::Default,
              "reloads, loop streams nothing", "hoist the loads", setUp);
