// RUN: %expect %s
#define SUM for (int r = 0; r < n; ++r) sums[threadIdx.x] += in[r * 256 + threadIdx.x];

__device__ void add(float *__restrict__ sums, const float *in, int n) { SUM }
__global__ void onHelper(float *sums, const float *in, int n) { add(sums, in, n); }

__global__ void onLocal(float *sums, const float *from, int n) {
  const float *__restrict__ in = from;
  SUM
}

__device__ void addOnce(float *__restrict__ sum, const float *__restrict__ x) { *sum += *x; }
__global__ void onlyInsideLoop(float *sums, const float *in, int n) {
  for (int r = 0; r < n; ++r) addOnce(sums + threadIdx.x, in + r * 256 + threadIdx.x); // default: global-accumulator
}

namespace variables {
__device__ float in[1 << 16], sums[256];
__global__ void both(int n) { SUM }
__global__ void one(float *sums, int n) { SUM } // default: global-accumulator
} // namespace variables

struct Buffers { float *__restrict__ sums; const float *__restrict__ in; };
__global__ void onMembers(Buffers b, int n) {
  for (int r = 0; r < n; ++r) b.sums[threadIdx.x] += b.in[r * 256 + threadIdx.x]; // default: global-accumulator
}
