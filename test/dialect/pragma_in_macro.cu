// RUN: %expect %s
// nvcc reads its preprocessor's output again, so a macro can make a directive.
#define ONCE 1
#define ROLLED #pragma unroll ONCE
#define UNROLLED #pragma unroll

#if defined(__NVCC__) && !defined(__CUDA__) // For nvcc alone.
__global__ void reverse(const double *in, double *out, int n) {
  double kept[16]; // pedantic: local-array: its pragma keeps rolled
  double freed[16];
  ROLLED
  for (int i = 0; i < 16; ++i) kept[i] = in[i * n + threadIdx.x];
  UNROLLED
  for (int i = 0; i < 16; ++i) freed[i] = kept[15 - i];
  UNROLLED
  for (int i = 0; i < 16; ++i) out[i * n + threadIdx.x] = freed[i];
}
#endif
