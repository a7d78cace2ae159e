// RUN: %expect %s
// REQUIRES: nvcc
#include <cub/block/block_load.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>
#include <cuda_fp16.h>

template <cub::BlockLoadAlgorithm How> __device__ float sumOfTile(const float *x) {
  using Load = cub::BlockLoad<float, 256, 16, How>;
  using Reduce = cub::BlockReduce<float, 256>;
  __shared__ typename Load::TempStorage loading;
  __shared__ typename Reduce::TempStorage reducing;
  float items[16];
  Load(loading).Load(x + blockIdx.x * 4096, items);
  return Reduce(reducing).Sum(items);
}

__global__ void striped(const float *x, float *sums) {
  const float sum = sumOfTile<cub::BLOCK_LOAD_STRIPED>(x);
  if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

__global__ void transposed(const float *x, float *sums) {
  const float sum = sumOfTile<cub::BLOCK_LOAD_WARP_TRANSPOSE>(x);
  if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

__global__ void storesDirectly(float *out) {
  using Scan = cub::BlockScan<float, 256>;
  __shared__ Scan::TempStorage scanning;
  float items[16];
  for (int i = 0; i < 16; ++i) items[i] = i + threadIdx.x;
  Scan(scanning).InclusiveSum(items, items);
  cub::StoreDirectBlocked(threadIdx.x, out + blockIdx.x * 4096, items); // default: non-interleaved-buffer: 'out'
}

// nvcc accepts this assignment, which is ambiguous by the standard's rules.
template <class Pair> __global__ void clears(Pair *out) {
  Pair zero;
  zero = {};
  out[blockIdx.x * 256 + threadIdx.x] = zero;
}
template __global__ void clears(__half2 *);

// CUB's template arguments give the block.
__global__ void reusesStorage(float *x) {
  using Reduce = cub::BlockReduce<float, 128>;
  __shared__ Reduce::TempStorage reducing;
  const float sum = Reduce(reducing).Sum(x[threadIdx.x]);
  __syncthreads();
  const float squares = Reduce(reducing).Sum(x[threadIdx.x] * x[threadIdx.x]);
  const float cubes = Reduce(reducing).Sum(x[threadIdx.x + 128]); // default: shared-race: 'reducing'
  if (threadIdx.x == 0) x[0] = sum + squares + cubes;
}
