// RUN: %expect %s
#define T (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void plain(const float *in, float *sums, int n) {
  for (int i = 0; i < n; ++i) sums[T] += in[i * n + T]; // default: global-accumulator: its element of 'sums'
}

__device__ void add(float &sum, float x) { sum += x; }
__global__ void throughHelper(const float *in, float *sums, int n) {
  for (int i = 0; i < n; ++i) add(sums[T], in[i * n + T]); // default: global-accumulator
}

__global__ void twoTrips(const float *in, float *sums, int n) {
  for (int i = 0; i < 2; ++i) sums[T] += in[i * n + T]; // pedantic: global-accumulator: at assumed sizes
}

__global__ void olderCheckSpeaks(const float *rate, float *sums, int n) {
  for (int i = 0; i < n; ++i) sums[T] += *rate; // default: block-uniform-load
}

__global__ void restricted(const float *__restrict__ in, float *__restrict__ sums, int n) {
  for (int i = 0; i < n; ++i) sums[T] += in[i * n + T];
}

__global__ void isVolatile(const float *in, volatile float *sums, int n) {
  for (int i = 0; i < n; ++i) sums[T] = sums[T] + in[i * n + T];
}

__global__ void atomic(const float *in, float *sums, int n) {
  for (int i = 0; i < n; ++i) atomicAdd(&sums[T], in[i * n + T]); // default: global-accumulator: make one atomic after this loop
}

__global__ void usesOldValue(const float *in, float *sums, float *before, int n) {
  for (int i = 0; i < n; ++i) before[i * n + T] = atomicAdd(&sums[T], in[i * n + T]);
}

__global__ void withBarrier(const float *in, float *sums, int n) {
  for (int i = 0; i < n; ++i) {
    sums[T] += in[i * n + T];
    __syncthreads();
  }
}

__global__ void withFence(const float *in, float *sums, int n) {
  for (int i = 0; i < n; ++i) {
    sums[T] += in[i * n + T];
    __threadfence();
  }
}

__global__ void nothingToAlias(float *sums, int n) {
  for (int i = 0; i < n; ++i) sums[T] += i;
}

__global__ void movingElement(const float *in, float *sums, int n) {
  for (int i = 0; i < n; ++i) sums[i * n + T] += in[i * n + T];
}

__global__ void loadsInFirstTripOnly(const int *in, int *out, int n) {
  for (int i = 0; i < n; ++i) out[T] = (i == 0 ? in[T] : out[T]) + 1;
}
