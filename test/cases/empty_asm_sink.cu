// RUN: %expect %s
// An empty asm keeps the chain in the PTX, but ptxas deletes it.
__global__ void timeFmaChain(float seed) {
  float x = seed + threadIdx.x; // default: unstored-result
#pragma unroll
  for (int i = 0; i < 256; ++i) x = fmaf(x, x, seed);
  asm volatile("" : : "f"(x));
}
