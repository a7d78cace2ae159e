// RUN: %expect %s
// The float offset is four times the thread id, but each access is one float4, so a warp covers 512 contiguous bytes.
#include <cuda_runtime.h>

#define AS_FLOAT4(lvalue) (*reinterpret_cast<float4 *>(&(lvalue)))

// inks holds four floats per dot and is 16-byte aligned.
__global__ void limitInk(float *inks, int floatCount, float limit) {
  const int step = 4 * gridDim.x * blockDim.x;
  for (int at = 4 * (blockIdx.x * blockDim.x + threadIdx.x); at + 3 < floatCount; at += step) {
    float4 dot = AS_FLOAT4(inks[at]);
    const float scale = fminf(1.0f, __fdividef(limit, dot.x + dot.y + dot.z + dot.w));
    dot.x *= scale;
    dot.y *= scale;
    dot.z *= scale;
    dot.w *= scale;
    AS_FLOAT4(inks[at]) = dot;
  }
}
