// Atomics are made in the L2 cache, a sector at a time.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

constexpr int Length = 8;

__global__ void flagged(float *Sums) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  for (int I = 0; I < Length; ++I)
    atomicAdd(&Sums[Thread * Length + I], 1);
}

__global__ void fixed(float *Sums, int Threads) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  for (int I = 0; I < Length; ++I)
    atomicAdd(&Sums[I * Threads + Thread], 1);
}

void setUp(Bench &B) {
  const int Threads = B.threads(Length * sizeof(float));
  const auto Sums = B.randomFloats(Threads * Length);
  B.flagged(flagged, [=] { flagged<<<Threads / 256, 256>>>(Sums); });
  B.fixed(fixed, [=] { fixed<<<Threads / 256, 256>>>(Sums, Threads); });
  B.expect(Sums, [=](int I) { return Sums.at(I) + 1; });
}

} // namespace

WARPLINT_CASE("cuda-non-interleaved-buffer", Tier::Default,
              "32-byte slice, atomics", "interleaved index", setUp);
