// RUN: %expect %s
// The row is the thread id divided by warpSize and the lanes walk it side by side, so each warp reads consecutive words.
#include <cuda_runtime.h>

struct Seat {
  int row, lane;
};

__device__ Seat seatOfThisThread() {
  const int flat = blockIdx.x * blockDim.x + threadIdx.x;
  return {flat / warpSize, flat % warpSize};
}

__global__ void peakDemand(const float *readings, float *peak, int meters, int slots) {
  const Seat me = seatOfThisThread();
  if (me.row >= meters) return;

  const float *day = readings + size_t(me.row) * slots;
  float top = 0.0f;
  for (int s = me.lane; s < slots; s += warpSize) top = fmaxf(top, day[s]);

  for (int gap = warpSize / 2; gap > 0; gap >>= 1)
    top = fmaxf(top, __shfl_xor_sync(0xffffffffu, top, gap));
  if (me.lane == 0) peak[me.row] = top;
}

void findPeaks(const float *readings, float *peak, int meters, int slots) {
  peakDemand<<<(meters + 7) / 8, 256>>>(readings, peak, meters, slots);
}
