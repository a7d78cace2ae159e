// RUN: %expect %s
#define T (blockIdx.x * blockDim.x + threadIdx.x)

__device__ int depth(const int *parent, int node) {
  return node < 0 ? 0 : 1 + depth(parent, parent[node]);
}
__global__ void recursion(const int *parent, int *out, int n) {
  out[T * n] = depth(parent, T); // default: strided-access
}

__global__ void jumps(const float *in, float *out, int n) {
  float sum = 0;
  int i = 0;
again:
  sum += in[i * n + T];
  if (sum < 0) goto done;
  if (++i < n) goto again;
done:
  out[T * n] = sum; // default: strided-access
}

__global__ void cases(const float *in, float *out, int mode, int n) {
  float x = 0;
  switch (mode) {
  case 0: x = in[T];
  case 1: x += in[n + T]; break;
  default: out[T * n] = 1; return; // default: strided-access
  }
  out[T] = x;
}

__global__ void laneFromPtx(float *out, int n) {
  unsigned lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  out[lane * n] = 0; // default: strided-access
}

template <bool ByRow> __global__ void chosen(float *out, int n) {
  const auto at = [&](int i) -> float & {
    if constexpr (ByRow) return out[T * n + i];
    else return out[i * n + T];
  };
  for (int i = 0; i < n; ++i) at(i) = 0;
}
template __global__ void chosen<false>(float *, int);

__global__ void arithmeticThatTraps(float *out) {
  const int zero = 0;
  out[T / zero + T % zero] = 0;
  out[(long long)T * 0x7fffffffffffffffLL << 70] = 0;
}

#define AT(row, width) ((row) * (width))
__global__ void throughMacro(float *out, int n) {
  out[AT(threadIdx.x, n)] = 0; // default: strided-access
}

__device__ void clearRow(float *row, int n) { for (int i = 0; i < n; ++i) row[i] = 0; }
struct Steps { void (*clear)(float *, int); };
constexpr __device__ Steps stepsFor(int kind) { for (;; --kind) if (!kind) return {clearRow}; }
__global__ void constantPointer(float *x, int n) {
  constexpr auto clear = stepsFor(3).clear;
  clear(x + threadIdx.x * n, n); // default: non-interleaved-buffer
}

enum Mode { Packed, Spread, Tiled };
__device__ int placeFor(Mode mode, int t) {
  switch (mode) {
  case Packed: return t;
  case Tiled: t += 1; break;
  case Spread: t *= 8; break;
  }
  return t;
}
__global__ void firstCase(float *out) { out[placeFor(Packed, blockIdx.x * 256 + threadIdx.x)] = 1; }
__global__ void caseAfterBreak(float *out) {
  out[placeFor(Spread, blockIdx.x * 256 + threadIdx.x)] = 1; // default: strided-access: 32 bytes apart
}
