// ../profile.csv is a profile of this program, built with -arch=sm_90 -lineinfo.
// Record it again after any change, with `warplint confirm --print-command`.
#include "rows.cuh"

#define T (blockIdx.x * blockDim.x + threadIdx.x)

namespace demo {
template <int Length> __global__ void slices(float *x, const int *order) {
  fill(x + T * Length, Length);
  x[order[T]] = '"'; // "a scatter", <b>not bold</b>
}
} // namespace demo

__global__ void unitStride(float *x, int stride) { x[T * stride] = 0; }

__global__ void neverLaunched(float *x, int stride) { x[T * stride] = 0; }

__global__ void tally(const int *keys, float *x) {
  int bins[32] = {};
  ++bins[keys[T] & 31];
  for (int i = 0; bins[i & 31] == 0; ++i)
    ++bins[(i + 16) & 31];
  x[T] = bins[keys[T] / 32 & 31];
}

struct Filter { float taps[32]; };
__global__ void copied(Filter filter, float *x, int used) {
#pragma unroll 1
  for (int i = 0; i < used; ++i)
    x[i * 1024 + T] = filter.taps[i];
}

__global__ void banks(float *x) {
  __shared__ float tile[2048];
  tile[threadIdx.x * 8] = x[T];
  __syncthreads();
  x[T] = tile[threadIdx.x];
}

__global__ void unstored(const float *x) {
  const float value = x[T];
  (void)value;
}

__constant__ float table[256];
__global__ void lookUp(float *x) { x[T] = table[threadIdx.x]; }

int main(int count, char **) {
  float *x;
  int *order;
  cudaMalloc(&x, 1 << 20);
  cudaMallocManaged(&order, 1024 * sizeof(int));
  for (int i = 0; i < 1024; ++i)
    order[i] = i * 37 % 1024;
  demo::slices<16><<<4, 256>>>(x, order);
  for (int i = 0; i < 5; ++i)
    unitStride<<<4, 256>>>(x, count);
  tally<<<4, 256>>>(order, x);
  copied<<<4, 256>>>({}, x, count);
  banks<<<4, 256>>>(x);
  unstored<<<4, 256>>>(x);
  lookUp<<<4, 256>>>(x);
  return cudaDeviceSynchronize();
}
