// The whole grid queues at one address. Whole numbers keep the sum exact.

#include "gpu/Bench.cuh"

#include <cub/block/block_reduce.cuh>

using namespace warplint::validate;

namespace {

__global__ void flagged(const float *In, float *Total) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(Total, floorf(2 * In[Thread]));
}

__global__ void fixed(const float *In, float *Total) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  using Reduce = cub::BlockReduce<float, 256>;
  __shared__ Reduce::TempStorage Room;
  const float Sum = Reduce(Room).Sum(floorf(2 * In[Thread]));
  if (threadIdx.x == 0)
    atomicAdd(Total, Sum);
}

void setUp(Bench &B) {
  const int Threads = 1 << 22;
  const auto In = B.randomFloats(Threads);
  const auto Total = B.randomFloats(1);
  B.flagged(flagged, [=] { flagged<<<Threads / 256, 256>>>(In, Total); });
  B.fixed(fixed, [=] { fixed<<<Threads / 256, 256>>>(In, Total); });
  B.expect(Total, [=](int) {
    double Sum = Total.at(0);
    for (int I = 0; I < Threads; ++I)
      Sum += floorf(2 * In.at(I));
    return Sum;
  });
}

} // namespace

WARPLINT_CASE("cuda-atomic-contention", Tier::Default, "one sum for the grid",
              "cub::BlockReduce", setUp);
