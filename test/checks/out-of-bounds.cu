// RUN: %expect %s
#define T threadIdx.x

__global__ void swappedAxes(int *out) {
  __shared__ char tile[4][32];
  tile[T][threadIdx.y] = 1; // default: out-of-bounds: thread (4, 0) writes 1 byte at offset 128 of 'tile', which has 128 bytes
  __syncthreads();
  out[threadIdx.y * 32 + T] = tile[threadIdx.y][T];
}

__global__ void beforeTheStart(int *out) {
  __shared__ int line[64];
  line[T] = out[T];
  __syncthreads();
  out[T] = line[T - 1]; // default: out-of-bounds: thread 0 reads 4 bytes at offset -4
}

__global__ void sizeInElements(int *out) {
  extern __shared__ int pool[];
  pool[T] = out[T]; // default: out-of-bounds: for which the launch gives 64 bytes
}

__global__ void wrongStride(int *out, int n) {
  __shared__ char points[64 * 3];
  if (T < n) points[T * 4] = out[T]; // default: out-of-bounds: a share for each thread
  __syncthreads();
  out[T] = points[T];
}

__global__ void localTable(int *out) {
  int sums[3];
  for (int i = 0; i <= 3; ++i)
    sums[i] = out[T] + i; // default: out-of-bounds: element 3 of 'sums'
  out[T] = sums[0] + sums[2];
}

__constant__ int weights[4];
__global__ void constantTable(int *out, int flag) {
  if (flag) out[T] = weights[4]; // default: out-of-bounds
}

__global__ void noGuard(int *out) {
  out[blockIdx.x * 64 + T] = 1; // default: out-of-bounds: thread 36 of the last block
}
__global__ void guarded(int *out, int n) {
  if (blockIdx.x * 64 + T < n) out[blockIdx.x * 64 + T] = 1;
}
__global__ void everyThread(int *out) { out[T] = 1; }

__global__ void lookAlikes(int *out, int n) {
  __shared__ int few[16], line[64], cells[2][32];
  if (T < n) few[T] = 1;
  for (int i = T; i < n; i += 64) line[i] = 2;
  __syncthreads();
  if (T < n) line[2 * T] = 3;
  (&cells[0][0])[T] = 4;
  __syncthreads();
  const unsigned left = T - 1;
  int kept[2] = {}, count = 0;
  for (int i = 0; i < 8; ++i)
    if (out[i]) kept[count++] = i;
  out[T] = (left < 64u ? line[left] : 0) + (blockDim.x > 64 ? line[T + 64] : 0) +
           (line + 1)[min(T, 62u) - 1] + few[0] + cells[1][0] + kept[0];
}

// Its block is not known, and may well have 16 threads.
__global__ void neverLaunched(int *out) {
  __shared__ int few[16];
  few[T] = out[T];
  __syncthreads();
  out[T] = few[0];
}

#define CHECK(call) if ((call) != cudaSuccess) return
void launch(int *out, int n) {
  swappedAxes<<<1, dim3(32, 4)>>>(out);
  beforeTheStart<<<1, 64>>>(out);
  sizeInElements<<<1, 64, 64>>>(out);
  wrongStride<<<1, 64>>>(out, n);
  localTable<<<1, 64>>>(out);
  constantTable<<<1, 64>>>(out, n);
  lookAlikes<<<1, 64>>>(out, n);

  int *hundred = nullptr, *grown;
  CHECK(cudaMalloc((void **)&hundred, 100 * sizeof(int)));
  noGuard<<<2, 64>>>(hundred);
  guarded<<<2, 64>>>(hundred, n);
  cudaMalloc(&grown, 4);
  if (n) cudaMalloc(&grown, n);
  everyThread<<<1, 64>>>(grown);
}
