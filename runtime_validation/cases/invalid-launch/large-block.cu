// No GPU runs a block of more than 1,024 threads.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

__global__ void flagged(const int *In, int *Out) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  Out[Thread] = In[Thread];
}

__global__ void fixed(const int *In, int *Out) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  Out[Thread] = In[Thread];
}

void setUp(Bench &B) {
  const int Threads = B.threads(2 * sizeof(int));
  const auto In = B.randomInts(Threads, 1000);
  const auto Out = B.output<int>(Threads);
  B.claimWrongResult();
  B.flagged(flagged, [=] { flagged<<<Threads / 2048, 2048>>>(In, Out); });
  B.fixed(fixed, [=] { fixed<<<Threads / 256, 256>>>(In, Out); });
  B.expect(Out, [=](int I) { return In.at(I); });
}

} // namespace

WARPLINT_CASE("cuda-invalid-launch", Tier::Default, "2,048 threads a block",
              "256 threads", setUp);
