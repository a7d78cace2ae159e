// RUN: %expect %s
// REQUIRES: nvcc
// nvcc only warns about a __shared__ object with a constructor.
#include <cuda/barrier>
__device__ int arrive() {
  __shared__ cuda::barrier<cuda::thread_scope_block> gate;
  if (threadIdx.x == 0) init(&gate, blockDim.x);
  __syncthreads();
  gate.arrive_and_wait();
  return 0;
}

__global__ void tally(const int *keys, int *out, int n) {
  int bins[32] = {}; // default: local-array
  for (int i = 0; i < n; ++i) ++bins[keys[i * blockDim.x + threadIdx.x] & 31];
  out[threadIdx.x] = bins[n & 31] + arrive();
}
