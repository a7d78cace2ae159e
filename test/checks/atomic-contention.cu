// RUN: %expect %s

#define T (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void total(const float *x, float *sum) {
  atomicAdd(sum, x[T]); // default: atomic-contention: cub::BlockReduce
}

__global__ void doubles(const double *x, double *sums) {
  atomicAdd(&sums[T / 32 * 64], x[T]); // default: atomic-contention: tiled_partition<32>
}

__global__ void halfWarps(const float *x, float *sums) {
  atomicAdd(&sums[T / 16], x[T]); // default: atomic-contention: 16 lanes of a warp
}

__global__ void inLoop(const float *x, float *sum, int n) {
  for (int i = 0; i < n; ++i)
    atomicAdd(sum, x[i * n + T]); // default: atomic-contention: sum in a variable during the loop
}

__global__ void inShared(const float *x, float *sums) {
  __shared__ float sum;
  atomicAdd(&sum, x[T]); // default: atomic-contention: 'sum'
  __syncthreads();
  sums[blockIdx.x] = sum;
}

__global__ void rarely(const float *x, float *sum) {
  if (x[T] > 9) atomicAdd(sum, x[T]); // pedantic: atomic-contention: data decides
}

__global__ void counts(const float *x, int *count) {
  if (x[T] < 0.5f) atomicAdd(count, 1);
}

__global__ void oneLane(const float *x, float *sum) {
  float v = x[T];
  for (int d = 16; d; d /= 2) v += __shfl_down_sync(~0u, v, d);
  if (threadIdx.x % 32 == 0) atomicAdd(sum, v);
}

__global__ void oneThread(const float *x, float *sum) {
  if (threadIdx.x == 0) atomicAdd(sum, x[blockIdx.x]);
}

__global__ void histogram(const int *keys, float *bins) { atomicAdd(&bins[keys[T]], 1.0f); }
__global__ void ownElement(const float *x, float *y) { atomicAdd(&y[T], x[T]); }
__global__ void groupsOfAnySize(const float *x, float *y, int n) { atomicAdd(&y[T / n], x[T]); }
__global__ void exchanges(const float *x, float *last) { atomicExch(last, x[T]); }
