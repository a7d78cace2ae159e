// RUN: %expect %s
// The 256-byte array has computed subscripts, yet all become constants after unrolling and it stays in registers.
#include <cuda_runtime.h>

constexpr int kSide = 8;
__host__ __device__ constexpr int knot(int warpThread, int weftThread) {
  return (warpThread % kSide) * kSide + (weftThread % kSide);
}

__global__ void relaxWeave(float *tension, int swatches, int passes) {
  const int swatch = blockIdx.x * blockDim.x + threadIdx.x;
  if (swatch >= swatches) return;

  float cloth[kSide * kSide];
#pragma unroll
  for (int k = 0; k < kSide * kSide; ++k) cloth[k] = tension[k * swatches + swatch];

  for (int pass = 0; pass < passes; ++pass) {
#pragma unroll
    for (int a = 0; a < kSide; ++a)
#pragma unroll
      for (int b = 0; b < kSide; ++b)
        cloth[knot(a, b)] = 0.5f * (cloth[knot(a + 1, b)] + cloth[knot(a, b + 1)]);
  }

#pragma unroll
  for (int k = 0; k < kSide * kSide; ++k) tension[k * swatches + swatch] = cloth[k];
}
