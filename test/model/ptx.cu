// RUN: %expect %s
// REQUIRES: nvcc
#include <cuda_pipeline.h>
#include <mma.h>
using namespace nvcuda::wmma;
#define T (blockIdx.x * blockDim.x + threadIdx.x)

__device__ unsigned shared(const void *p) {
  unsigned at;
  asm("{ .reg .u64 t; cvta.to.shared.u64 t, %1; cvt.u32.u64 %0, t; }" : "=r"(at) : "l"(p));
  return at;
}
template <int Row> __device__ void loadMatrix(unsigned *out) {
  __shared__ alignas(16) half tile[16][Row];
  tile[0][threadIdx.x] = out[T];
  __syncwarp();
  unsigned a, b;
  asm volatile("ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%0, %1}, [%2+16];" : "=r"(a), "=r"(b) : "r"(shared(tile[threadIdx.x % 16])));
  out[T] = a ^ b;
}
__global__ void rows(unsigned *out) { loadMatrix<64>(out); } // pedantic: shared-bank-conflict: 72 elements long
__global__ void paddedRows(unsigned *out) { loadMatrix<72>(out); }

__global__ void storeMatrix(unsigned *out) {
  __shared__ alignas(16) half tile[8][64];
  asm volatile("stmatrix.sync.aligned.m8n8.x1.shared.b16 [%0], {%1};" ::"r"(unsigned(__cvta_generic_to_shared(tile[threadIdx.x % 8]))), "r"(out[T])); // pedantic: shared-bank-conflict: 8-way
}

template <int Row> __device__ void multiply(float *out) {
  __shared__ alignas(32) half tile[16][Row];
  tile[0][threadIdx.x] = out[T];
  fragment<matrix_a, 16, 16, 16, half, row_major> a;
  fragment<matrix_b, 16, 16, 16, half, col_major> b;
  fragment<accumulator, 16, 16, 16, float> c;
  fill_fragment(c, 0.f);
  load_matrix_sync(a, tile[0], Row);
  load_matrix_sync(b, tile[0], Row);
  mma_sync(c, a, b, c);
  store_matrix_sync(out, c, 1024, mem_row_major);
}
__global__ void fragments(float *out) { multiply<64>(out); } // default: shared-bank-conflict: 8-way
__global__ void paddedFragments(float *out) { multiply<72>(out); }

__device__ void copy16(void *to, const void *from, bool wanted) {
  asm volatile("{ .reg .pred p; setp.ne.b32 p, %0, 0;\n @p cp.async.cg.shared.global [%1], [%2], %3; }" ::"r"(int(wanted)), "r"(shared(to)), "l"(from), "n"(16));
}
__global__ void copies(const float *rows, const float *packed, const float *first, int n) {
  __shared__ float4 tile[256];
  copy16(tile + threadIdx.x, packed + T * 4, true);
  copy16(tile + threadIdx.x, first + T * n, threadIdx.x == 0);
  for (int i = 0; i < n; ++i) __pipeline_memcpy_async(&tile[0].x + threadIdx.x, rows + T * n + i, 4); // default: non-interleaved-buffer: 'rows'
}
__global__ void columnsOfTile(const float4 *in) {
  __shared__ float4 tile[256][8];
  copy16(tile[threadIdx.x], in + T, true); // pedantic: shared-bank-conflict
  __shared__ float words[256][8];
  __pipeline_memcpy_async(words[threadIdx.x], &in->x + T, 4); // pedantic: shared-bank-conflict
}

__global__ void plainPtx(const float *in, float *out, int n) {
  for (int i = 0; i < n; ++i) {
    float x;
    asm("ld.global.nc.L2::128B.f32 %0, [%1];" : "=f"(x) : "l"(in + T * n + i)); // default: non-interleaved-buffer
    asm volatile("st.global.cs.f32 [%0], %1;" ::"l"(out + i * 4096 + T), "f"(x));
  }
}
