// RUN: %expect %s

#define T (blockIdx.x * blockDim.x + threadIdx.x)

#define STRIDING(name)                                                   \
  __global__ void name(float *x, int n) {                                \
    for (int i = T; i < n; i += gridDim.x * blockDim.x) x[i] = 2 * x[i]; \
  }
STRIDING(fewBlocks) STRIDING(byData) STRIDING(enough) STRIDING(littleData) STRIDING(twoSteps)

__global__ void each(float *x) { x[T] *= 2; }
__global__ void byBlock(float *x) { x[blockIdx.x] *= 2; }
__global__ void setUp(float *x) { x[0] = x[1] + 1; }

__global__ void oneBlock(const float *x, float *y, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x) y[i] = x[i];
}

__global__ void serialSum(const float *x, float *sum) {
  float total = 0;
  for (int i = 0; i < 1 << 20; ++i) total += x[i];
  *sum = total;
}

__global__ void recurrence(float *x) {
  float state = 0;
  for (int i = 0; i < 1 << 20; ++i) x[i] = state = state * 0.5f + x[i];
}

__global__ void lastStep(float *x, int n) {
  __shared__ float part[256];
  float sum = 0;
  for (int i = T; i < n; i += gridDim.x * blockDim.x) sum += x[i];
  part[threadIdx.x] = sum;
  __syncthreads();
  if (threadIdx.x == 0) *x = part[0] + part[255];
}

__global__ void phases(float *x) {
  for (int i = threadIdx.x; i < 1 << 20; i += 256) x[i] += 1;
  __syncthreads();
  x[threadIdx.x] = x[4096 - threadIdx.x];
}

__global__ void waits(float *x, volatile int *ready, int n) {
  while (!ready[blockIdx.x]) {}
  for (int i = T; i < n; i += gridDim.x * blockDim.x) x[i] = 0;
}

__global__ void waitsByAtomic(float *x, int *arrived, int n) {
  for (int i = T; i < n; i += gridDim.x * blockDim.x) x[i] = 0;
  atomicAdd(arrived, 1);
  while (atomicAdd(arrived, 0) < gridDim.x * blockDim.x) {}
}

__global__ void rowSums(const float *x, float *sums, int width) {
  float sum = 0;
  for (int j = threadIdx.x; j < width; j += blockDim.x) sum += x[(size_t)blockIdx.x * width + j];
  for (int o = 16; o; o /= 2) sum += __shfl_down_sync(~0u, sum, o);
  if (threadIdx.x % 32 == 0) atomicAdd(sums + blockIdx.x, sum);
}

__global__ void smallTile(float *x) {
  __shared__ float tile[16];
  tile[threadIdx.x] = x[T];
  __syncthreads();
  x[T] = tile[15 - threadIdx.x];
}

void launch(float *x, float *y, int *ready, int n) {
  waitsByAtomic<<<4, 256>>>(x, ready, 1 << 24);
  rowSums<<<8, 256>>>(x, y, 4000000); // default: underfilled-launch: 8 blocks of 256 threads
  each<<<n, 1>>>(x); // default: underfilled-launch: 31 of a warp's 32 lanes are idle
  each<<<n / 16, dim3(4, 4)>>>(x); // pedantic: underfilled-launch: only in a grid of thousands of blocks
  each<<<1 << 20, dim3(4, 4)>>>(x); // default: underfilled-launch: blocks of 16 threads
  byBlock<<<1 << 20, 1>>>(x); // default: underfilled-launch: 128 to 256 threads
  fewBlocks<<<8, 256>>>(x, n); // default: underfilled-launch: this loop steps by the grid's size
  oneBlock<<<1, 256>>>(x, y, 1 << 22); // default: underfilled-launch: spread this loop
  serialSum<<<1, 1>>>(x, y); // default: underfilled-launch: join its result
  smallTile<<<n, 16>>>(x); // pedantic: underfilled-launch: work together

  each<<<n / 256, 256>>>(x);
  each<<<4, 1>>>(x);
  setUp<<<1, 1>>>(x);
  byData<<<(n + 255) / 256, 256>>>(x, n);
  enough<<<1024, 256>>>(x, n);
  littleData<<<1, 256>>>(x, 2048);
  oneBlock<<<1, 512>>>(x, y, n);
  twoSteps<<<512, 256>>>(x, n);
  twoSteps<<<1, 256>>>(x, n / 4096);
  recurrence<<<1, 1>>>(x);
  lastStep<<<1, 256>>>(x, n);
  phases<<<1, 256>>>(x); // default: underfilled-launch: a kernel of its own
  waits<<<8, 256>>>(x, ready, n);
}

__global__ void stepAsNumber(const float *x, float *y, int n) {
  for (int i = T; i < n; i += 1024) y[i] = x[i];
}

__global__ void sumInPlace(float *x, int n) {
  for (int i = 1; i < n; ++i) x[0] += x[i];
}

__global__ void marches(const float *x, float *y) {
  __shared__ float row[256];
  for (int layer = 0; layer < 512; ++layer) {
    row[threadIdx.x] = x[layer * 2048 + T];
    __syncthreads();
    y[layer * 2048 + T] = row[255 - threadIdx.x];
    __syncthreads();
  }
}

__global__ void carriesRow(const float *x, float *y) {
  __shared__ float row[256];
  for (int layer = 0; layer < 512; ++layer) {
    y[layer * 2048 + T] = row[255 - threadIdx.x];
    __syncthreads();
    row[threadIdx.x] = x[layer * 2048 + T];
    __syncthreads();
  }
}

// Each block needs the whole table.
__global__ void staged(const float *x, float *y) {
  __shared__ float table[8192];
  for (int i = threadIdx.x; i < 8192; i += blockDim.x) table[i] = sinf(x[i]);
  __syncthreads();
  y[T] = table[(int)y[T] & 8191];
}

void countBlocks(int *count) { if (count) *count = rand(); }

void launchMore(float *x, float *y, int n, int argc, char **argv) {
  stepAsNumber<<<4, 256>>>(x, y, n); // default: underfilled-launch: let this loop step by gridDim.x * blockDim.x
  sumInPlace<<<1, 1>>>(x, argc > 1 ? atoi(argv[1]) : 50000); // default: underfilled-launch: the program's defaults
  marches<<<8, 256>>>(x, y); // default: underfilled-launch: blocks for every trip
  carriesRow<<<8, 256>>>(x, y);
  staged<<<8, 32>>>(x, y);
  int blocks = 4;
  countBlocks(&blocks);
  marches<<<blocks, 256>>>(x, y);
}

// Joined into full blocks, a batch of some dozen sentences took three times as long.
__global__ void eachSentence(const int *words, int *out, int length) {
  int hash = 0;
  for (int i = 0; i < length; ++i) hash = hash * 31 + words[blockIdx.x * length + i] % 7 * i;
  out[blockIdx.x] = hash;
}
void sentences(const int *words, int *out, int batch, int length) {
  eachSentence<<<batch, 1>>>(words, out, length); // pedantic: underfilled-launch: may be few
}

template <int> __global__ void eachCloud(float *x, int batch, int points) {
  for (int i = blockIdx.x; i < batch; i += gridDim.x)
    for (int j = threadIdx.x; j < points; j += blockDim.x)
      x[i * points + j] *= 2;
}
void clouds(float *x, int batch, int points) {
  eachCloud<0><<<32, 512>>>(x, batch, points); // pedantic: underfilled-launch: no more items
  eachCloud<1><<<1, 512>>>(x, batch, points); // default: underfilled-launch: 1 block of
  eachCloud<2><<<32, 512>>>(x, 4096, 4096); // default: underfilled-launch: 32 blocks of
}
