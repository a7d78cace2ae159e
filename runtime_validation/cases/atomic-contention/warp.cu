// L2 takes the lanes that add to one address one at a time.

#include "cases/Reference.cuh"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

using namespace warplint::validate;

namespace {

namespace cg = cooperative_groups;

__global__ void flagged(const float *In, float *Sums) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&Sums[blockIdx.x], In[Thread]);
}

__global__ void fixed(const float *In, float *Sums) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  const auto Warp = cg::tiled_partition<32>(cg::this_thread_block());
  const float Sum = cg::reduce(Warp, In[Thread], cg::plus<float>());
  if (Warp.thread_rank() == 0)
    atomicAdd(&Sums[blockIdx.x], Sum);
}

void setUp(Bench &B) {
  const int Threads = B.threads(16 * sizeof(float));
  const auto In = B.randomFloats(Threads);
  const auto Sums = B.randomFloats(Threads / 256);
  B.flagged(flagged, [=] { flagged<<<Threads / 256, 256>>>(In, Sums); });
  B.fixed(fixed, [=] { fixed<<<Threads / 256, 256>>>(In, Sums); });
  B.expect(Sums, [=](int Block) {
    return Sums.at(Block) + sum(In, Block * 256, 256, 1);
  });
}

} // namespace

WARPLINT_CASE("cuda-atomic-contention", Tier::Default, "a sum for each block",
              "cg::reduce", setUp);
