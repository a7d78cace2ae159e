// RUN: %expect %s
#include <cassert>

__global__ void fill(float *out) { out[threadIdx.x] = 1; }
__global__ void __launch_bounds__(128) bounded(float *out) { out[threadIdx.x] = 1; }
template <typename T> __global__ void stage(T *out) { out[threadIdx.x] = 1; }
__global__ void both(float *out) {
  __shared__ float own[8192];
  own[threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.x] = own[0];
}

void square(float *out, int side) {
  fill<<<1, dim3(side, side)>>>(out); // default: invalid-launch: its blocks have 2,304 threads
}

void broken(float *out) {
  square(out, 16);
  square(out, 48);
  fill<<<1, dim3(1, 1, 128)>>>(out); // default: invalid-launch: blockDim.z is 128, and the most is 64
  fill<<<dim3(1, 70000), 32>>>(out); // default: invalid-launch: gridDim.y is 70,000
  fill<<<100 / 256, 256>>>(out);     // default: invalid-launch: gridDim.x is 0
  bounded<<<1, 256>>>(out);          // default: invalid-launch: __launch_bounds__ allow 128
  both<<<1, 32, 20000>>>(out);       // default: invalid-launch: 52,768 bytes
  cudaFuncSetAttribute(stage<int>, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536);
  stage<<<1, 32, 65536>>>((int *)out);
  stage<<<1, 32, 65536>>>(out); // default: invalid-launch: cudaFuncSetAttribute(stage<float>
  [&] { fill<<<1, 32, 65536>>>(out); }(); // default: invalid-launch: 65,536 bytes
  void *arguments[] = {&out};
  cudaLaunchKernel((void *)fill, 1, 2048, arguments, 0, 0); // default: invalid-launch
}

static void checked(float *out, int threads) {
  if (threads > 1024) return;
  fill<<<1, threads>>>(out);
}
static void asserted(float *out, int threads) {
  assert(threads <= 1024);
  fill<<<1, threads>>>(out);
}
static void switched(float *out, int threads) {
  switch (threads) {
  case 256: fill<<<1, threads>>>(out); break;
  default: fill<<<threads / 256, 256>>>(out);
  }
}

void lookAlikes(float *out, int most) {
  fill<<<dim3(1, 65535), dim3(4, 4, 64)>>>(out);
  stage<<<1, 32, 48 * 1024>>>(out);
  checked(out, 2048);
  asserted(out, 2048);
  switched(out, 2048);
  int threads = 2048;
  if (threads <= most) fill<<<1, threads>>>(out);
  if (threads > most) threads = most;
  fill<<<1, threads>>>(out);
  for (int blocks = 0; blocks < most; ++blocks)
    if (blocks > 0 && out) fill<<<blocks, 1024>>>(out);
}
