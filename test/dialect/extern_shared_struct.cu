// RUN: %expect %s
// nvcc accepts extern __shared__ on a non-array.
struct State { int epoch; };
extern __shared__ State state;

__global__ void tally(const int *keys, int *out, int n) {
  int bins[32] = {}; // default: local-array
  for (int i = 0; i < n; ++i) ++bins[keys[i * blockDim.x + threadIdx.x] & 31];
  out[threadIdx.x] = bins[n & 31] + state.epoch;
}
