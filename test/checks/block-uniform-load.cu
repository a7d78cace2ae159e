// RUN: %expect %s
#define T (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void sweep(const float *table, float *x, int n) {
  const float own = x[T];
  float sum = 0;
  for (int i = 0; i < n; ++i) sum += table[i] * own; // default: block-uniform-load: sweeps the same elements of 'table'
  x[T] = sum;
}

__global__ void reload(const float *rate, float *x, int n) {
  for (int i = 0; i < n; ++i) x[T] *= rate[blockIdx.x]; // default: block-uniform-load: this store may change it
}

__global__ void single(const float *rate, float *x) {
  x[T] *= rate[blockIdx.x]; // pedantic: block-uniform-load: leave it
}

__global__ void streaming(const float *rate, const float *in, float *out, int n) {
  for (int i = T; i < n; i += 256) out[i] = in[i] * *rate; // pedantic: block-uniform-load
}

__global__ void shortSweep(const float *table, float *x) {
  float sum = 0;
  for (int i = 0; i < 4; ++i) sum = sum * x[T] + table[i]; // pedantic: block-uniform-load
  x[T] = sum;
}

__constant__ float taps[64];
struct Settings { float gain; };
__global__ void notGlobal(Settings settings, float *x) {
  __shared__ float tile[64];
  tile[threadIdx.x % 64] = x[T];
  __syncthreads();
  float sum = settings.gain;
  for (int i = 0; i < 64; ++i) sum += taps[i] * tile[i];
  x[T] = sum;
}

__global__ void oneThread(const float *table, float *out, int n) {
  if (threadIdx.x != 0) return;
  float sum = 0;
  for (int i = 0; i < n; ++i) sum += table[i];
  out[blockIdx.x] = sum;
}

__global__ void ownTripCount(const int *counts, const float *table, float *out) {
  int i = 0;
  while (i < counts[T]) ++i;
  out[T] = table[i];
}

__global__ void chosenByThread(const float *table, float *out) {
  int k = 0;
  if (threadIdx.x & 1) k = 1;
  out[T] = table[k];
}

__global__ void search(const int *ids, const float *gains, float *out, int n) {
  const int mine = ids[threadIdx.x];
  float gain = 1;
  for (int z = 0; z < n; ++z)
    if (ids[z] == mine) { // pedantic: block-uniform-load: sweeps the same elements of 'ids'
      gain = gains[z]; // pedantic: block-uniform-load: loads the same element of 'gains'
      break;
    }
  out[threadIdx.x] = gain;
}

__global__ void divisions(const unsigned *extents, unsigned *out, int n) {
  unsigned index = threadIdx.x;
  for (int a = 0; a < n; ++a) index += index / extents[a]; // pedantic: block-uniform-load
  out[threadIdx.x] = index;
}
