// RUN: %expect %s
// REQUIRES: nvcc
#include <cooperative_groups.h>
#include <cuda/pipeline>
#include <cuda/std/mdspan>

namespace cg = cooperative_groups;

__global__ void groupRank(float *out, int n) {
  const int thread = cg::this_thread_block().thread_rank();
  for (int i = 0; i < n; ++i) out[thread * n + i] = 0; // default: non-interleaved-buffer
}

__global__ void tilePerRow(float *out, int n) {
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  for (int i = warp.thread_rank(); i < n; i += warp.size())
    out[warp.meta_group_rank() * n + i] = 0;
}

template <class Layout> using Matrix = cuda::std::mdspan<float, cuda::std::dextents<int, 2>, Layout>;

__global__ void rowMajor(Matrix<cuda::std::layout_right> m) {
  for (int i = 0; i < m.extent(1); ++i) m(threadIdx.x, i) = 0; // default: non-interleaved-buffer: slice of 'm',
}

__global__ void columnMajor(Matrix<cuda::std::layout_left> m) {
  for (int i = 0; i < m.extent(1); ++i) m(threadIdx.x, i) = 0;
}

__global__ void asynchronousCopy(float *x) {
  extern __shared__ float tile[];
  auto pipe = cuda::make_pipeline();
  cuda::memcpy_async(&tile[threadIdx.x * 4], &x[threadIdx.x * 4], cuda::aligned_size_t<16>(16), pipe);
  pipe.producer_commit();
  pipe.consumer_wait();
  x[threadIdx.x] = tile[threadIdx.x];
}
