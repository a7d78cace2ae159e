// RUN: %expect %s
// nvcc takes the execution space from the declaration.
struct Dial { __host__ __device__ int read(int n) const; };
int Dial::read(int n) const { return n + 1; }

__global__ void tally(const int *keys, int *out, int n) {
  int bins[32] = {}; // default: local-array
  for (int i = 0; i < n; ++i) ++bins[keys[i * blockDim.x + threadIdx.x] & 31];
  out[threadIdx.x] = bins[n & 31] + Dial().read(n);
}
