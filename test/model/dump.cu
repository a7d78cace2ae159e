// RUN: warplint dump %s -- -arch=sm_90 | FileCheck %s
// RUN: warplint dump %s --kernel scaled -- | FileCheck %s --check-prefix=ONE --implicit-check-not='{{^}}kernel '
// RUN: not warplint dump %s --kernel absent -- 2>&1 | FileCheck %s --check-prefix=ABSENT
// RUN: not warplint dump %s -- -DBROKEN | FileCheck %s --check-prefix=BROKEN
// ABSENT: there is no kernel 'absent'

__global__ void slices(float *out, int n) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  if (t < n)
    for (int i = 0; i < n; ++i) out[t * n + i] = 0;
}
// CHECK-LABEL: kernel slices at dump.cu:7:17
// CHECK-NEXT: block 256x1x1, assumed
// CHECK-NEXT: loop L1 at dump.cu:10:5: while L1 < n; rolled, as its bound is a run-time value
// CHECK-NEXT: store at dump.cu:10:33: 4 bytes of global out, in L1
// CHECK-NEXT: offset 4 * n * blockIdx.x * blockDim.x + 4 * n * threadIdx.x + 4 * L1 (per thread)
// CHECK-NEXT: if (blockIdx.x * blockDim.x + threadIdx.x) < n
// CHECK-NEXT: sectors: 32, ideal: 4, lanes: 32; a run-time stride is assumed to be large

template <int Step> __global__ void scaled(float *out, int n) { out[threadIdx.x * Step * n] = 0; }
void run(float *out) {
  scaled<1><<<1, dim3(64, 2)>>>(out, 1);
  scaled<2><<<1, 128>>>(out, 2);
}
// CHECK-LABEL: kernel scaled<1>
// CHECK-NEXT: launch at {{.*}}: grid 1x1x1, block 64x2x1, arguments (?, 1)
// CHECK: sectors: 4, ideal: 4, lanes: 32{{$}}
// CHECK-LABEL: kernel scaled<2>
// CHECK: offset 8 * n * threadIdx.x
// CHECK-NEXT: sectors: 16, ideal: 4
// ONE: kernel scaled<1>
// ONE: kernel scaled<2>

__global__ void tile(float *out) {
  __shared__ float rows[32][32];
  rows[threadIdx.y][threadIdx.x] = out[0];
  __syncthreads();
  const float unused = out[threadIdx.x];
  atomicAdd(out + 1, rows[threadIdx.x][threadIdx.y]);
}
// CHECK-LABEL: kernel tile
// CHECK-NEXT: block 32x8x1, assumed
// CHECK: offset 0 (the same for the grid)
// CHECK: store at {{.*}} of shared rows
// CHECK: wavefronts: 1, ideal: 1
// CHECK: deleted by the optimiser
// CHECK: offset 4 * threadIdx.y + 128 * threadIdx.x
// CHECK-NEXT: wavefronts: 32, ideal: 1
// CHECK-NEXT: atomic at

__device__ int elsewhere(int);
__global__ void unknowns(float *out, const int *order, int *cursor) {
  out[order[threadIdx.x]] = 0;
  out[elsewhere(threadIdx.x)] = 1;
  out[atomicAdd(cursor, 1)] = 2;
  out[__shfl_xor_sync(~0u, threadIdx.x, 1)] = 3;
}
// CHECK-LABEL: kernel unknowns
// CHECK: offset 4 * load(order + 4 * threadIdx.x)
// CHECK-NEXT: not counted: the address depends on data that each thread loads
// CHECK: not counted: {{.*}} from a function with no body in this unit ('elsewhere')
// CHECK: not counted: {{.*}} what an atomic returned
// CHECK: not counted: {{.*}} from other threads ('__shfl_xor_sync')
// CHECK-COUNT-3: unknown at dump.cu

__device__ float at(const float *p, int i) { return p[i]; }
__global__ void loops(float *out, int n) {
  float fixed[4], indexed[64];
  for (int i = 0; i < 4; ++i) fixed[i] = at(out, min(i, n) + threadIdx.x / 2);
#pragma unroll 1
  for (int i = 0; i < 64; ++i) indexed[i] = fixed[0];
  for (int half = n; half; half >>= 1) out[half] = indexed[n];
}
// CHECK-LABEL: kernel loops
// CHECK: loop L1 {{.*}}: while L1 < 4; 4 trips; unrolled
// CHECK-NEXT: loop L2 {{.*}}; 64 trips; rolled by its pragma
// CHECK-NEXT: loop L3 {{.*}}: while !(half@L3 == 0); rolled
// CHECK: offset 4 * (threadIdx.x / 2) + 4 * min(L1, n)
// CHECK: array fixed {{.*}}: 16 bytes, in registers
// CHECK-NEXT: array indexed {{.*}}: 256 bytes, in local memory, as a run-time value indexes it

template <class T> __global__ void never(T *) {}
// CHECK: kernel template never is never instantiated

#ifdef BROKEN
#include "gone.h"
// BROKEN: not analysed: header 'gone.h' was not found
#endif
