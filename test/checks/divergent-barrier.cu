// RUN: %expect %s
#define T threadIdx.x
#define I (blockIdx.x * blockDim.x + T)

__global__ void underATest(int *out) {
  if (T < 64) __syncthreads(); // default: divergent-barrier: thread 0 waits at this barrier, while thread 64 skips it
  __syncthreads();
  out[T] = 1;
}

__global__ void underATailGuard(int *out, int n) {
  if (I < n) __syncthreads(); // default: divergent-barrier: a run-time bound can fall within a block
  __syncthreads();
  out[T] = 1;
}

__global__ void onlyInTheLastBlock(int *out) {
  if (I < 1000) __syncthreads(); // default: divergent-barrier: thread 104 skips
  __syncthreads();
  out[T] = 1;
}

__global__ void fewerTrips(int *out, int n) {
  for (int i = T; i < n; i += blockDim.x)
    __syncthreads(); // default: divergent-barrier
  __syncthreads();
  out[T] = 1;
}

__global__ void leaveBeforeTheFill(int *out, int n) {
  __shared__ int table[128];
  if (I >= n) return;
  table[T] = out[T]; // default: divergent-barrier: reads element 127 of 'table', which nothing has written
  __syncthreads();
  out[T] = table[127];
}

__global__ void fillInAGridStrideLoop(int *out, int n) {
  __shared__ int table[128];
  for (int i = I; i < n; i += gridDim.x * blockDim.x) {
    table[T] = out[i]; // pedantic: divergent-barrier: may always be a multiple
    __syncthreads();
    out[i] = table[127];
    __syncthreads();
  }
}

__global__ void halfAWarp(int *out) {
  int x = out[T];
  if (T < 16) x += __shfl_down_sync(~0u, x, 8); // default: divergent-barrier: waits here for thread 16
  __syncthreads();
  out[T] = x;
}

__global__ void lookAlikes(int *out, const int *lengths, int n) {
  __shared__ int line[128];
  int x = out[T];
  if (T < 64) __syncthreads(); else __syncthreads();
  if (blockIdx.y + threadIdx.y < n) __syncthreads();
  for (int i = 0; i < lengths[blockIdx.x]; ++i) __syncthreads();
  for (int i = T; i < (n + 127) / 128 * 128; i += 128) __syncthreads();
  if (T < 16) x += __shfl_down_sync(0xffff, x, 8);
  if (T < 32) x += __shfl_down_sync(~0u, x, 8);
  if (T % 2) __syncwarp(); else __syncwarp();
  __syncthreads();
  if (I >= n) return;
  line[T] = x;
  __syncthreads();
  out[T] = line[T ^ 1] + line[0];
}

__global__ void roundedByItsRemainder(int *out, int n) {
  const int end = n & 127 ? (n & ~127) + 128 : n;
  for (int i = T; i < end; i += 128) __syncthreads();
  __syncthreads();
  out[T] = 1;
}

void launch(int *out, int n) {
  underATest<<<1, 128>>>(out);
  underATailGuard<<<n, 128>>>(out, n);
  onlyInTheLastBlock<<<8, 128>>>(out);
  fewerTrips<<<1, 128>>>(out, n);
  leaveBeforeTheFill<<<n, 128>>>(out, n);
  fillInAGridStrideLoop<<<n, 128>>>(out, n);
  halfAWarp<<<1, 128>>>(out);
  lookAlikes<<<n, 128>>>(out, out, n);
  roundedByItsRemainder<<<1, 128>>>(out, n);
}
