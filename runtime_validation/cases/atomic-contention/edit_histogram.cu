// All threads count in one small table.

#include "gpu/Bench.cuh"

#include <algorithm>

using namespace warplint::validate;

namespace {

// Flagged:
__global__ void flagged(const int *Keys, int *Bins, int Count) {
  const int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  if (Thread < Count)
    atomicAdd(&Bins[Keys[Thread] & 63], 1);
}

void launchFlagged(const int *Keys, int *Bins, int Count) {
  flagged<<<(Count + 255) / 256, 256>>>(Keys, Bins, Count);
}

// Fixed:
__global__ void fixed(const int *Keys, int *Bins, int Count) {
  __shared__ int block_Bins[64];
  for (int bin = threadIdx.x; bin < 64; bin += blockDim.x)
    block_Bins[bin] = 0;
  __syncthreads();
  for (int Thread = blockIdx.x * blockDim.x + threadIdx.x; Thread < Count;
       Thread += gridDim.x * blockDim.x)
    atomicAdd(&block_Bins[Keys[Thread] & 63], 1);
  __syncthreads();
  for (int bin = threadIdx.x; bin < 64; bin += blockDim.x)
    if (block_Bins[bin] != 0)
      atomicAdd(&Bins[bin], block_Bins[bin]);
}

void launchFixed(const int *Keys, int *Bins, int Count) {
  fixed<<<std::min<size_t>((Count + 255) / 256, 1024), 256>>>(Keys, Bins,
                                                              Count);
}

// End.

void setUp(Bench &B) {
  constexpr int Count = 1 << 22;
  const auto Keys = B.randomInts(Count, 64);
  const auto Bins = B.randomInts(64, 10);
  B.flagged(flagged, [=] { launchFlagged(Keys, Bins, Count); });
  B.fixed(fixed, [=] { launchFixed(Keys, Bins, Count); });
  B.expect(Bins, [=](int Bin) {
    int Sum = Bins.at(Bin);
    for (int I = 0; I < Count; ++I)
      Sum += Keys.at(I) == Bin;
    return Sum;
  });
}

} // namespace

WARPLINT_CASE("cuda-atomic-contention", Tier::Default, "histogram of 64 bins",
              "warplint's shared copy", setUp);
