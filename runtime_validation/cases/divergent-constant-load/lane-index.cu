// Constant memory serves a warp one address at a time. Global memory serves all
// 32 at once.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

constexpr int Length = 256;
__constant__ float ConstantTable[Length];
__device__ float GlobalTable[Length];

__global__ void flagged(const float *In, float *Out) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  Out[Thread] = In[Thread] * ConstantTable[threadIdx.x];
}

__global__ void fixed(const float *In, float *Out) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  Out[Thread] = In[Thread] * GlobalTable[threadIdx.x];
}

void setUp(Bench &B) {
  const int Threads = B.threads(2 * sizeof(float));
  const auto In = B.randomFloats(Threads);
  const auto Out = B.output<float>(Threads);
  const auto Table = B.randomFloats(Length);
  B.copyTo(ConstantTable, Table);
  B.copyTo(GlobalTable, Table);
  B.flagged(flagged, [=] { flagged<<<Threads / 256, 256>>>(In, Out); });
  B.fixed(fixed, [=] { fixed<<<Threads / 256, 256>>>(In, Out); });
  B.expect(Out, [=](int Thread) {
    return In.at(Thread) * Table.at(Thread % Length);
  });
}

} // namespace

WARPLINT_CASE("cuda-divergent-constant-load", Tier::Default,
              "indexed by thread", "make it __device__", setUp);
