// RUN: %expect %s
#include <cassert>
#include <cstdio>
#include <warplint/keep.cuh>
#define T (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void byAtomic(const float *in, float *out) { atomicAdd(out, in[T]); } // default: atomic-contention
__global__ void byShuffle(const float *in, float *out) {
  const float other = __shfl_down_sync(~0u, in[T], 1);
  if (threadIdx.x == 0) *out = other;
}
__global__ void byPrintf(const float *in) { printf("%f", in[T]); }
__global__ void byAssert(const float *in) { assert(in[T] > 0); }
__global__ void byPtx(const float *in, float *out) {
  asm volatile("st.global.f32 [%0], %1;" : : "l"(out), "f"(in[T]));
}
__global__ void byKeep(const float *in) { warplint::keep(in[T]); }
__global__ void byRunTimeTest(const float *in, float *out) {
  const float x = in[T];
  if (x == 12345) *out = 1;
}
__global__ void byAddress(const int *in, int *out) { out[in[T]] = 1; }
__device__ void elsewhere(float);
__global__ void byUnknownCall(const float *in) { elsewhere(in[T]); }
__global__ void byVolatileLoad(const volatile int *flag) {
  while (!*flag) {}
}
__global__ void byVolatileDouble(const double *in) { volatile double sink = in[T]; }
__global__ void unusedIndex(float *out) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  out[T] = 0;
}
__global__ void empty() {}

template <bool WithSquares> __global__ void specialised(const float *in, float *out, int n) {
  float sum = 0, squares = 0;
  for (int i = T; i < n; i += 256) {
    sum += in[i];
    squares += in[i] * in[i];
  }
  out[T] = sum;
  if constexpr (WithSquares) out[n + T] = squares;
}
template __global__ void specialised<false>(const float *, float *, int);

struct Blend {
  float alpha, beta;
  __device__ Blend(const float *const *given) {
    alpha = *given[0];
    if (given[1]) beta = *given[1];
    else beta = 0;
  }
};
__global__ void usesPartOfAnObject(const float *const *given, float *out) {
  out[T] = Blend(given).alpha;
}

template <bool Scales> struct Output {
  float scale;
  __device__ Output(const float *const *given, const float *fallback) {
    if (given && given[0]) scale = *given[0];
    else scale = *fallback;
  }
  __device__ float operator()(float x) const { return Scales ? scale * x : x + 1; }
};
__global__ void testThatSetsAnUnusedMember(const float *const *given, float *out) {
  const Output<false> finish(given, out);
  out[T] = finish(out[T]);
}
