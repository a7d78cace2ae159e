// The threads past the end were to fill a part of the table too.

#include "gpu/Bench.cuh"

using namespace warplint::validate;

namespace {

__global__ void flagged(const int *In, int *Out, int Count) {
  __shared__ int Table[128];
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  if (Thread >= Count)
    return;
  Table[threadIdx.x] = In[Thread];
  __syncthreads();
  int Sum = 0;
  for (const int Entry : Table)
    Sum += Entry;
  Out[Thread] = Sum;
}

__global__ void fixed(const int *In, int *Out, int Count) {
  __shared__ int Table[128];
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  Table[threadIdx.x] = In[Thread];
  __syncthreads();
  if (Thread >= Count)
    return;
  int Sum = 0;
  for (const int Entry : Table)
    Sum += Entry;
  Out[Thread] = Sum;
}

void setUp(Bench &B) {
  const int Threads = B.threads(2 * sizeof(int));
  const int Count = Threads - 64;
  const auto In = B.randomInts(Threads, 1000);
  const auto Out = B.output<int>(Count);
  B.claimWrongResult();
  B.flagged(flagged, [=] { flagged<<<Threads / 128, 128>>>(In, Out, Count); });
  B.fixed(fixed, [=] { fixed<<<Threads / 128, 128>>>(In, Out, Count); });
  B.expect(Out, [=](int I) {
    int Sum = 0;
    for (int K = 0; K < 128; ++K)
      Sum += In.at(I / 128 * 128 + K);
    return Sum;
  });
}

} // namespace

WARPLINT_CASE("cuda-divergent-barrier", Tier::Default,
              "a return before the fill", "the return after the barrier",
              setUp);
