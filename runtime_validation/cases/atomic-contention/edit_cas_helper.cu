// Each block finds its largest value with a maximum that is built on atomicCAS.

#include "gpu/Bench.cuh"

#include <algorithm>
#include <cooperative_groups/reduce.h>

using namespace warplint::validate;

namespace {

// Flagged:
__device__ void raiseFlagged(float *At, float Value) {
  int *Bits = reinterpret_cast<int *>(At);
  int Old = *Bits, Seen;
  do {
    Seen = Old;
    Old = atomicCAS(Bits, Seen,
                    __float_as_int(fmaxf(Value, __int_as_float(Seen))));
  } while (Old != Seen);
}

__global__ void flagged(const float *In, float *Tops) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  raiseFlagged(&Tops[blockIdx.x], In[Thread]);
}

void launchFlagged(const float *In, float *Tops) {
  flagged<<<1 << 14, 256>>>(In, Tops);
}

// Fixed:
__device__ void raiseFixed(float *At, float Value) {
  int *Bits = reinterpret_cast<int *>(At);
  int Old = *Bits, Seen;
  do {
    Seen = Old;
    Old = atomicCAS(Bits, Seen,
                    __float_as_int(fmaxf(Value, __int_as_float(Seen))));
  } while (Old != Seen);
}

__global__ void fixed(const float *In, float *Tops) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  {
    namespace cg = cooperative_groups;
    float lane_max = In[Thread];
    const auto lanes = cg::coalesced_threads();
    lane_max = cg::reduce(lanes, lane_max,
                          [](float a, float b) { return ::max(a, b); });
    if (lanes.thread_rank() == 0)
      raiseFixed(&Tops[blockIdx.x], lane_max);
  }
}

void launchFixed(const float *In, float *Tops) {
  fixed<<<1 << 14, 256>>>(In, Tops);
}

// End.

void setUp(Bench &B) {
  constexpr int Blocks = 1 << 14;
  const auto In = B.randomFloats(Blocks * 256);
  const auto Tops = B.randomFloats(Blocks);
  B.flagged(flagged, [=] { launchFlagged(In, Tops); });
  B.fixed(fixed, [=] { launchFixed(In, Tops); });
  B.expect(Tops, [=](int Block) {
    float Top = Tops.at(Block);
    for (int I = 0; I < 256; ++I)
      Top = std::max(Top, In.at(Block * 256 + I));
    return Top;
  });
}

} // namespace

WARPLINT_CASE("cuda-atomic-contention", Tier::Default,
              "a maximum for each block, by atomicCAS",
              "warplint's maximum in the warp", setUp);
