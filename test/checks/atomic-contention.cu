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
  if (x[T] > 9) atomicAdd(sum, x[T]); // default: atomic-contention: all active lanes
}

__global__ void counts(const float *x, int *count) {
  if (x[T] < 0.5f) atomicAdd(count, 1);
}

__global__ void oneLane(const float *x, float *sum) {
  float v = x[T];
  for (int d = 16; d; d /= 2) v += __shfl_down_sync(~0u, v, d);
  if (threadIdx.x % 32 == 0) atomicAdd(sum, v);
}

// warplint: typical gridDim.x=100000
__global__ void oneThread(const float *x, float *sum) {
  if (threadIdx.x == 0) atomicAdd(sum, x[blockIdx.x]); // default: atomic-contention: every block adds
}

__global__ void fewBlocks(const float *x, float *sum) {
  if (threadIdx.x == 0) atomicAdd(sum, x[blockIdx.x]);
}
void launchFew(float *x) { fewBlocks<<<2048, 256>>>(x, x); }

__global__ void biasGradient(const float *x, float *bias) {
  atomicAdd(&bias[threadIdx.x], x[T]); // default: atomic-contention: every block adds
}

__global__ void everyFourthLane(const float *x, float *sums) {
  atomicAdd(&sums[threadIdx.x & 3], x[T]); // default: atomic-contention: a labeled_partition by the index
}

__global__ void afterContinue(const float *x, float *sums, int n) {
  for (int i = 0; i < n; ++i) {
    const float weight = x[T] * i;
    if (weight < 0.1f) continue;
    atomicAdd(&sums[blockIdx.x * n + i], weight); // default: atomic-contention: on coalesced_threads()
  }
}

__global__ void takesTicket(const float *x, float *sum, float *out) { out[T] = atomicAdd(sum, x[T]); }

__global__ void largest(const float *x, int *top) {
  int seen = *top, assumed;
  do {
    assumed = seen;
    seen = atomicCAS(top, assumed, __float_as_int(fmaxf(x[T], __int_as_float(assumed)))); // default: atomic-contention: retry an atomicCAS
  } while (seen != assumed);
}

__global__ void locks(int *lock) { while (atomicCAS(lock, 0, 1)) {} }

__global__ void byteHistogram(const unsigned char *x, int *counts) {
  atomicAdd(&counts[x[T]], 1); // default: atomic-contention: the 256 elements of 'counts'
}

__global__ void givenBins(const int *x, int *counts, int bins) {
  atomicAdd(&counts[x[T] % bins], 1); // default: atomic-contention: the 100 elements of 'counts'
}
void launchBins(int *x, int n) { givenBins<<<n, 256>>>(x, x, 100); }

__global__ void scatters(const int *x, int *counts) { atomicAdd(&counts[x[T]], 1); }

__global__ void histogram(const int *keys, float *bins) { atomicAdd(&bins[keys[T]], 1.0f); }
__global__ void ownElement(const float *x, float *y) { atomicAdd(&y[T], x[T]); }
__global__ void groupsOfAnySize(const float *x, float *y, int n) { atomicAdd(&y[T / n], x[T]); }
__global__ void exchanges(const float *x, float *last) { atomicExch(last, x[T]); }

__global__ void sparse(const float *x, float *sum) {
  const float term = x[T];
  if (term != 0) atomicAdd(sum, term); // pedantic: atomic-contention: skips zeros
}

__global__ void findsBin(const float *x, float *bins, float width, int n) {
  const float own = x[T];
  for (int b = 0; b < n; ++b)
    if (own > b * width && own <= (b + 1) * width)
      atomicAdd(&bins[b], own); // pedantic: atomic-contention: picks its trip
}
