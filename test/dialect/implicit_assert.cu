// RUN: %expect %s
// nvcc makes assert and OpenMP's header available.
#include <omp.h>
__device__ int checked(int n) { assert(n > 0); return n; }

__global__ void tally(const int *keys, int *out, int n) {
  int bins[32] = {}; // default: local-array
  for (int i = 0; i < n; ++i) ++bins[keys[i * blockDim.x + threadIdx.x] & 31];
  out[threadIdx.x] = bins[n & 31] + checked(n);
}
