// RUN: %expect %s
// REQUIRES: nvcc
#include <cuComplex.h>
#include <cuda/std/complex>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <utility>
#define T (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void halves(const __half *in, float *out, int n) {
  for (int i = 0; i < n; ++i) out[i * 4096 + T] = __half2float(in[T * n + i]); // default: non-interleaved-buffer
}
__global__ void pairs(__nv_bfloat162 *x, int n) {
  for (int i = 0; i < n; ++i) x[T * n + i] = __hmul2(x[T * n + i], x[T * n + i]); // default: non-interleaved-buffer
}
__global__ void eighths(const __nv_fp8_e4m3 *in, float *out, int n) {
  float sum = 0;
  for (int i = 0; i < n; ++i) sum += float(in[T * n + i]); // default: non-interleaved-buffer
  out[T] = sum;
}
__global__ void complexRows(cuda::std::complex<float> *z, int n) {
  for (int i = 0; i < n; ++i) z[T * n + i] *= 2.f; // default: non-interleaved-buffer
}
__global__ void halfHistogram(const int *keys, __half *out, int n) {
  __half bins[64] = {}; // default: local-array: 128 bytes
  for (int i = 0; i < n; ++i) bins[keys[i * 4096 + T] & 63] += __half(1.f);
  out[T] = bins[n & 63];
}

__global__ void coalesced(__half2 *h, cuFloatComplex *c, cuda::std::complex<double> *z, float4 *v) {
  h[T] = __floats2half2_rn(__low2float(h[T]), __high2float(h[T]) * 2);
  c[T].x += 1, c[T].y += 1;
  z[T] *= 2.0;
  h[T].x = v[T].x + v[T].y + v[T].z;
}

__global__ void hinted(const float *in, float *out, int n) {
  for (int i = 0; i < n; ++i) {
    const float x = __ldca(in + T * n + i); // default: non-interleaved-buffer: the same edit serves 'out'
    __stwb(out + T * n + i, x);
  }
}
__global__ void atomicRows(float *sums, int n) {
  for (int i = 0; i < n; ++i) atomicAdd(&sums[T * n + i], 1.f); // default: non-interleaved-buffer: warp's atomic
}
__global__ void atomicVector(float2 *sums) { atomicAdd(sums + T, make_float2(1, 2)); }

__global__ void texels(cudaTextureObject_t image, cudaSurfaceObject_t surface, const float *x, float *out) {
  float4 colour;
  float depth;
  tex2D(&colour, image, sqrtf(x[T]), expf(x[T]));
  surf2Dread(&depth, surface, int(logf(x[T] * 3)) * 4, 0);
  out[T] = colour.y + depth;
}
__global__ void unusedTexel(cudaTextureObject_t image, const float *x, float *out) {
  float depth;
  tex2D(&depth, image, expf(x[T]), 0.f); // pedantic: unstored-result
  out[T] = 0;
}

template <class P> __device__ void clear(P &&row, int n) {
  for (int i = 0; i < n; ++i) std::forward<P>(row)[i] = 0;
}
__global__ void moved(float *rows, int n) {
  float *row = rows + T * n;
  clear(std::move(row), n); // default: non-interleaved-buffer
}
