// RUN: %expect %s
#define T (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void dataIndex(const int *keys, int *out, int n) {
  int bins[16] = {}; // default: local-array: 64 bytes a thread in local memory, because a run-time value indexes it
  for (int i = 0; i < n; ++i) ++bins[keys[i * n + T] & 15];
  out[T] = bins[0] + bins[15];
}

struct Stack {
  int items[32], top = 0;
  __device__ void push(int x) { items[top++] = x; }
  __device__ int pop() { return items[--top]; }
};
__global__ void inStruct(const int *in, int *out, int n) {
  Stack stack; // default: local-array: 132 bytes
  int sum = 0;
  for (int i = 0; i < n; ++i) {
    const int x = in[i * n + T];
    if (x > 0) stack.push(x);
    else sum += stack.pop();
  }
  out[T] = sum;
}

__global__ void runTimeBound(const float *in, float *out, int n, int used) {
  float row[64]; // default: local-array: a run-time trip count
  for (int i = 0; i < used; ++i) row[i] = in[i * n + T];
  for (int i = 0; i < used; ++i) out[i * n + T] = row[i] - row[0];
}

__global__ void keptRolled(const double *in, double *out, int n) {
  double row[16]; // pedantic: local-array: its pragma keeps rolled
#pragma unroll 1
  for (int i = 0; i < 16; ++i) row[i] = in[i * n + T];
  for (int i = 0; i < 16; ++i) out[i * n + T] = row[15 - i];
}

__device__ __noinline__ void scale(float *p, int k) { p[k] *= 2; }
__global__ void escapes(const float *in, float *out, int n, int k) {
  float row[8]; // pedantic: local-array: passed to 'scale', which is not inlined
  for (int i = 0; i < 8; ++i) row[i] = in[i * n + T];
  scale(row, k);
  out[T] = row[0] + row[7];
}

__global__ void tooMany(const float *in, float *out, int n) {
  float row[320]; // default: local-array: more than registers can hold
#pragma unroll
  for (int i = 0; i < 320; ++i) row[i] = in[i * n + T];
  __syncthreads();
#pragma unroll
  for (int i = 0; i < 320; ++i) out[i * n + T] = row[319 - i];
}

__global__ void largeFrame(const int *keys, float *out, int n) {
  float table[2400] = {}; // default: local-array: 2,211 MiB
  for (int i = 0; i < n; ++i) table[keys[i * n + T]] += 1;
  out[T] = table[n];
}

__global__ void onlyNamed(float *out) {
  float scratch[1024]; // default: local-array: an optimised build drops it
  (void)scratch;
  out[T] = 0;
}

template <int N> __device__ int viaTemplate(const int *keys, int n) {
  int bins[N] = {}; // default: local-array
  auto count = [&](int key) { ++bins[key % N]; };
  for (int i = 0; i < n; ++i) count(keys[i * n + T]);
  return bins[1];
}
__global__ void oneFindingForTwoInstances(const int *keys, int *out, int n) {
  out[T] = viaTemplate<32>(keys, n) + viaTemplate<48>(keys, n);
}

struct Span { float low, high; };
__global__ void workListOfRecords(float *out, const Span *in) {
  Span pending[64]; // default: local-array: 512 bytes
  int top = 0;
  float sum = 0;
  pending[top++] = in[T];
  while (top > 0) {
    const Span s = pending[--top];
    const float middle = (s.low + s.high) / 2;
    if (s.high - s.low < 1) {
      sum += middle;
      continue;
    }
    pending[top++] = {s.low, middle};
    pending[top++] = {middle, s.high};
  }
  out[T] = sum;
}

__global__ void workListWithNan(float *out, const float *in) {
  float pending[64]; // default: local-array: 256 bytes
  int top = 0;
  float sum = 0;
  pending[top++] = in[T];
  while (top > 0) {
    const float x = pending[--top];
    const float half = x > 1 ? x / 2 : x < -1 ? nanf("") : __builtin_nanf("");
    sum += x;
    if (half == half) pending[top++] = half, pending[top++] = half - 1;
  }
  out[T] = sum;
}

__global__ void selectsWouldBeAllTheWork(const int *keys, int *out, int n) {
  int bins[8] = {}; // default: local-array: 32 bytes
  for (int i = 0; i < n; ++i) ++bins[keys[i * n + T] & 7];
  for (int i = 0; i < 8; ++i) out[i * n + T] = bins[i];
}

__global__ void longTableAmidOtherWork(const int *keys, int *out, int n) {
  int table[48], sum = 0; // default: local-array: 192 bytes
#pragma unroll
  for (int i = 0; i < 48; ++i) table[i] = keys[i * n + T];
  for (int i = 0; i < n; ++i)
#pragma unroll
    for (int j = 0; j < 32; ++j) sum = sum * keys[(i + j) * n + T] + 1;
  out[T] = table[unsigned(sum) % 48];
}

__global__ void onlyPointedAt() {
  float pending[700]; // default: local-array: its address is taken
  __shared__ float *top;
  top = pending;
}

__global__ void inDoubt(const float *in, float *out, int used, int n) {
  float held[8], top = -1e30f; // pedantic: local-array: may put 32 bytes
  for (int i = 0; i < used; ++i) top = fmaxf(top, held[i] = in[i * n + T]);
  for (int i = 0; i < used; ++i) out[i * n + T] = __expf(held[i] - top);
}

#define COUNT(k) { int b[32] = {}; for (int i = 0; i < n; ++i) ++b[p[i * 256 + T] & 31]; o[T + k * 256] = b[0] - b[7]; }
template <int K> __device__ void count(const int *p, int *o, int n) {
  COUNT(K) // default: local-array: 128 bytes
  if constexpr (K > 0) count<K - 1>(p, o, n);
}
__global__ void manyArrays(const int *p, int *o, int n) { count<23>(p, o, n); }

__global__ void twoLoops(const double *in, double *out, int used, int n) {
  double held[16]; // pedantic: local-array: this loop indexes it too
  for (int i = 0; i < used; ++i) held[i] = in[i * n + T];
  for (int i = 0; i < used; ++i) out[i * n + T] = held[i];
}

__global__ void takeTurns(const int *keys, double *out, int n) {
  { double a[200] = {}; ++a[keys[T]]; out[T] = a[n]; } // default: local-array: frame of 1,600 bytes or more
  { double b[200] = {}; ++b[keys[T]]; out[n + T] = b[n]; }
}

// nvcc knows the radius in each branch, and keeps the window in registers.
__global__ void testedBound(const float *in, float *out, int radius) {
  if (radius == 1) {
    float window[3];
    for (int d = -radius; d <= radius; ++d) window[d + radius] = in[threadIdx.x + d];
    out[threadIdx.x] = window[0] * window[1] + window[2];
  }
}

// Its accesses are coalesced, and shared memory would cost occupancy.
__global__ void lanesShareIndices(const float *in, float *out, int n) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  float taps[100]; // pedantic: local-array: lanes share its indices
  for (int i = 0; i < n; ++i) taps[i] = in[t] + i;
  float sum = 0;
  for (int round = 0; round < 200; ++round)
    for (int i = 0; i < n; ++i) sum += taps[i ^ (round & 1)];
  out[t] = sum;
}
