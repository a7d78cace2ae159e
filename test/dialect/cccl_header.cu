// RUN: %expect %s
// REQUIRES: nvcc
// nvcc 13 adds include/cccl to the search path by itself.
#include <cooperative_groups.h>
#include <cuda/std/array>

__global__ void tally(const int *keys, int *out, int n) {
  int bins[32] = {}; // default: local-array
  for (int i = 0; i < n; ++i) ++bins[keys[i * blockDim.x + threadIdx.x] & 31];
  out[threadIdx.x] = bins[n & 31] + cuda::std::array<int, 1>{1}[0];
}
