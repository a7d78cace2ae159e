// RUN: %expect %s
// nvcc declares min and max for host code too.
int blocksFor(int n) { return max(1, min(n / 256, 1024)); }

__global__ void tally(const int *keys, int *out, int n) {
  int bins[32] = {}; // default: local-array
  for (int i = 0; i < n; ++i) ++bins[keys[i * blockDim.x + threadIdx.x] & 31];
  out[threadIdx.x] = bins[n & 31];
}
