// RUN: %expect %s
#define T threadIdx.x

__global__ void allStoreOneValue(int *out, int n) {
  __shared__ int count, line[32];
  __shared__ float scale;
  count = n;
  scale = 0.5f;
  line[T % 32] = out[T % 32];
  scale = 0.5f;
  out[T] = count + line[T % 32] * scale;
}

__global__ void haloWrittenTwice(const int *in, int *out) {
  __shared__ int line[129];
  line[T] = in[T];
  line[T + 1] = in[T + 1];
  __syncthreads();
  out[T] = line[T] + line[T + 1];
}

__global__ void warpsTotalByAll(int *out) {
  __shared__ int partial[4];
  int x = out[T];
  for (int gap = 16; gap; gap /= 2) x += __shfl_xor_sync(~0u, x, gap);
  partial[T / 32] = x;
  __syncthreads();
  out[T] = partial[0];
}

__global__ void oneWinner(int *out, int best) {
  __shared__ int winner;
  if (out[T] == best) winner = T;
  __syncthreads();
  out[T] = winner;
}

__global__ void doubleBuffer(int *out, int n) {
  __shared__ int a[128], b[128];
  int *from = a, *to = b;
  a[T] = out[T];
  for (int i = 0; i < n; ++i) {
    __syncthreads();
    to[T] = from[127 - T] + i;
    int *const old = from;
    from = to;
    to = old;
  }
  out[T] = from[T];
}

__global__ void voteIsTheBarrier(int *out) {
  __shared__ int line[128];
  line[T] = out[T];
  if (__syncthreads_or(out[T])) out[T] = line[127 - T];
}

__global__ void ownColumn(int *out) {
  __shared__ int bins[4 * 128];
  for (int b = 0; b < 4; ++b) bins[b * 128 + T] = 0;
  ++bins[(out[T] & 3) * 128 + T];
  out[T] = bins[T];
}

__global__ void testedFirst(int *out) {
  __shared__ int most;
  if (T == 0) most = 0;
  __syncthreads();
  if (out[T] > most) atomicMax(&most, out[T]);
  int old = most, seen;
  do {
    seen = old;
    old = atomicCAS(&most, seen, seen | T); // NOLINT(cuda-atomic-contention)
  } while (old != seen);
  __syncthreads();
  out[T] = most;
}

// One choice of n cannot let the same word's two writers through.
__global__ void twoSidesOfABound(int *out, int n) {
  __shared__ int line[256];
  if (T < n) line[T] = out[T];
  if (T >= n) line[T + 1] = 0;
  __syncthreads();
  out[T] = line[T];
}

__global__ void clampedTile(int *out, int n) {
  __shared__ int rows[2][32];
  const int start = blockIdx.x * 32, end = min(start + 32, n);
  if (blockIdx.x && start + T < end)
    for (int r = 0; r < 2; ++r) rows[r][T] = out[start + T] + r;
  __syncthreads();
  out[T] = rows[1][T % 32];
}

__global__ void sameEitherWay(int *out, int n) {
  __shared__ int line[128];
  line[T] = out[T];
  if (n > 32) __syncthreads();
  if (n > 32) out[T] = line[127 - T];
}

__device__ void elsewhere();
__global__ void barrierInAnotherUnit(int *out) {
  __shared__ int line[128];
  line[T] = out[T];
  elsewhere();
  out[T] = line[127 - T];
}

__global__ void namedBarrier(int *out) {
  __shared__ int line[128];
  line[T] = out[T];
  asm volatile("bar.sync 1, 128;");
  out[T] = line[127 - T];
}

__global__ void waitsForAFlag(int *out) {
  __shared__ int box;
  volatile __shared__ int ready;
  ready = 0;
  __syncthreads();
  if (T == 0) box = *out, __threadfence_block(), ready = 1;
  while (!ready)
    ;
  out[T] = box;
}

__global__ void underALock(int *out) {
  __shared__ int lock, sum;
  lock = sum = 0;
  __syncthreads();
  while (atomicCAS(&lock, 0, 1))
    ;
  sum += T;
  atomicExch(&lock, 0);
  __syncthreads();
  out[T] = sum;
}

// It is made for 64 threads. That only 256 would race proves nothing.
__global__ void madeForFewer(int *out) {
  __shared__ int line[64];
  line[T % 64] = T;
  __syncthreads();
  out[T] = line[0];
}

__global__ void madeForOneWarp(int *out) {
  __shared__ int line[256];
  line[T] = out[T];
  __syncwarp();
  out[T] = line[0];
}

__global__ void oneThread(int *out) {
  __shared__ int sum;
  sum += out[T];
  out[T] = sum;
}

void launch(int *out, int n) {
  allStoreOneValue<<<1, 128>>>(out, n);
  haloWrittenTwice<<<1, 128>>>(out + 256, out);
  warpsTotalByAll<<<1, 128>>>(out);
  oneWinner<<<1, 128>>>(out, n);
  doubleBuffer<<<1, 128>>>(out, n);
  voteIsTheBarrier<<<1, 128>>>(out);
  ownColumn<<<1, 128>>>(out);
  testedFirst<<<1, 128>>>(out);
  twoSidesOfABound<<<1, 128>>>(out, n);
  clampedTile<<<n, 128>>>(out, n);
  sameEitherWay<<<1, 128>>>(out, n);
  barrierInAnotherUnit<<<1, 128>>>(out);
  namedBarrier<<<1, 128>>>(out);
  waitsForAFlag<<<1, 128>>>(out);
  underALock<<<1, 128>>>(out);
  oneThread<<<1, 1>>>(out);
  int threads = 64;
  if (threads == 1) oneThread<<<1, threads>>>(out);
}

// Each trip of the outer loop must not take `n` to be larger than the last did.
__global__ void ownRowSweptOften(float *out, int n) {
  __shared__ float rows[32][103];
  float *own = rows[threadIdx.x], sum = 0;
  for (int i = 0; i < 103; ++i) own[i] = i;
  for (int round = 0; round < 200; ++round)
    for (int i = 0; i < n; ++i) sum += own[i];
  out[threadIdx.x] = sum;
}
void launchOwnRow(float *out, int n) { ownRowSweptOften<<<1, 32>>>(out, n); }
