// The whole grid queues at one address. Whole numbers keep the sum exact.

#include "gpu/Bench.cuh"

#include <cooperative_groups/reduce.h>

using namespace warplint::validate;

namespace {

// Flagged:
__global__ void flagged(const float *In, float *Total) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(Total, floorf(2 * In[Thread]));
}

void launchFlagged(const float *In, float *Total) {
  flagged<<<1 << 14, 256>>>(In, Total);
}

// Fixed:
__global__ void fixed(const float *In, float *Total) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  {
    namespace cg = cooperative_groups;
    float lane_sum = floorf(2 * In[Thread]);
    const auto lanes = cg::coalesced_threads();
    lane_sum = cg::reduce(lanes, lane_sum, cg::plus<float>());
    if (lanes.thread_rank() == 0)
      atomicAdd(Total, lane_sum);
  }
}

void launchFixed(const float *In, float *Total) {
  fixed<<<1 << 14, 256>>>(In, Total);
}

// End.

void setUp(Bench &B) {
  constexpr int Threads = 1 << 22;
  const auto In = B.randomFloats(Threads);
  const auto Total = B.randomFloats(1);
  B.flagged(flagged, [=] { launchFlagged(In, Total); });
  B.fixed(fixed, [=] { launchFixed(In, Total); });
  B.expect(Total, [=](int) {
    double Sum = Total.at(0);
    for (int I = 0; I < Threads; ++I)
      Sum += floorf(2 * In.at(I));
    return Sum;
  });
}

} // namespace

WARPLINT_CASE("cuda-atomic-contention", Tier::Default, "one sum for the grid",
              "warplint's sum in the warp", setUp);
