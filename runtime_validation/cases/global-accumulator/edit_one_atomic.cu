// Threads add many terms to elements that others share. Whole numbers keep the
// sums exact.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

// Flagged:
__global__ void flagged(const float *In, float *Sums, int Threads) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  const float Scale = floorf(4 * In[Thread]);
  for (int Axis = 0; Axis < 3; ++Axis)
    for (int Term = 0; Term < 27; ++Term) {
      const int Own = Axis * (Threads / 2) + Thread % (Threads / 2);
      atomicAdd(&Sums[Own], Scale * (Term % 5));
    }
}

void launchFlagged(const float *In, float *Sums, int Threads) {
  flagged<<<Threads / 256, 256>>>(In, Sums, Threads);
}

// Fixed:
__global__ void fixed(const float *In, float *Sums, int Threads) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  const float Scale = floorf(4 * In[Thread]);
  for (int Axis = 0; Axis < 3; ++Axis) {
    float Sums_sum = 0;
    for (int Term = 0; Term < 27; ++Term) {
      const int Own = Axis * (Threads / 2) + Thread % (Threads / 2);
      Sums_sum += Scale * (Term % 5);
    }
    if (Sums_sum != 0)
      atomicAdd(&Sums[Axis * (Threads / 2) + Thread % (Threads / 2)], Sums_sum);
  }
}

void launchFixed(const float *In, float *Sums, int Threads) {
  fixed<<<Threads / 256, 256>>>(In, Sums, Threads);
}

// End.

void setUp(Bench &B) {
  const int Threads = B.threads(3 * sizeof(float)), Half = Threads / 2;
  const auto In = B.randomFloats(Threads);
  const auto Sums = B.randomFloats(3 * Half);
  B.flagged(flagged, [=] { launchFlagged(In, Sums, Threads); });
  B.fixed(fixed, [=] { launchFixed(In, Sums, Threads); });
  B.expect(Sums, [=](int I) {
    const float Scale =
        floorf(4 * In.at(I % Half)) + floorf(4 * In.at(I % Half + Half));
    return Sums.at(I) + 51 * Scale;
  });
}

} // namespace

WARPLINT_CASE("cuda-global-accumulator", Tier::Default,
              "27 atomics on each of 3 elements", "warplint's one atomic each",
              setUp);
