// RUN: env PYTHONPATH=%libraries:%S/../support %expect %s
// REQUIRES: nvcc, libraries
#include <ATen/Dispatch.h>
#include <ATen/core/Tensor.h>
#include <ATen/cuda/Atomic.cuh>
#include <ATen/native/cuda/MemoryAccess.cuh>

#define T (blockIdx.x * blockDim.x + threadIdx.x)
template <class E> using Narrow = at::PackedTensorAccessor32<E, 2, at::RestrictPtrTraits>;
template <class E> using Wide = at::PackedTensorAccessor64<E, 3, at::RestrictPtrTraits>;

template <class E> __global__ void alongRows32(Narrow<E> x) { x[blockIdx.y][T] *= 2; }
template <class E> __global__ void downColumns32(Narrow<E> x) {
  x[T][blockIdx.y] *= 2; // default: strided-access: x and y are swapped
}
template <class E> __global__ void alongRows64(Wide<E> x) { x[blockIdx.z][blockIdx.y][T] *= 2; }
template <class E> __global__ void downColumns64(Wide<E> x) {
  x[blockIdx.z][T][blockIdx.y] *= 2; // default: strided-access: x and y are swapped
}
template <class E> __global__ void rowSums(Narrow<E> x, E *sums) {
  E sum = 0;
  for (int j = 0; j < x.size(1); ++j) sum += x[T][j]; // default: non-interleaved-buffer
  sums[T] = sum;
}

void accessors(at::Tensor x, at::Tensor sums, dim3 grid) {
  AT_DISPATCH_FLOATING_TYPES(x.scalar_type(), "accessors", [&] {
    alongRows32<<<grid, 256>>>(x.packed_accessor32<scalar_t, 2, at::RestrictPtrTraits>()); // default: wrong-stream: PyTorch's current stream
    downColumns32<<<grid, 256>>>(x.packed_accessor32<scalar_t, 2, at::RestrictPtrTraits>());
    alongRows64<<<grid, 256>>>(x.packed_accessor64<scalar_t, 3, at::RestrictPtrTraits>());
    downColumns64<<<grid, 256>>>(x.packed_accessor64<scalar_t, 3, at::RestrictPtrTraits>());
    rowSums<<<grid, 256>>>(x.packed_accessor32<scalar_t, 2, at::RestrictPtrTraits>(), sums.data_ptr<scalar_t>());
  });
}

template <class E> __global__ void decays(E *x, int steps) {
  E value = x[T];
  for (int s = 0; s < steps; ++s) value = value * 0.99 + 0.01; // default: double-promotion: '0.99'
  x[T] = value;
}
template <class E> __global__ void vectors(E *x) {
  auto &own = reinterpret_cast<at::native::memory::aligned_vector<E, 8> *>(x)[T];
  auto loaded = own;
  for (int j = 0; j < 8; ++j) loaded.val[j] = loaded.val[j] + E(1);
  own = loaded;
}
template <class E> __global__ void field(E *x) {
  x[T * 16] = 1; // pedantic: strided-access: the buffer is the caller's
}

void halves(at::Tensor x, int blocks, int steps) {
  AT_DISPATCH_REDUCED_FLOATING_TYPES(x.scalar_type(), "halves", [&] {
    decays<<<blocks, 256>>>(x.data_ptr<scalar_t>(), steps); // default: wrong-stream
    vectors<<<blocks, 256>>>(x.data_ptr<scalar_t>());
    field<<<blocks, 256>>>(x.data_ptr<scalar_t>());
  });
}

__global__ void total(const float *x, float *sum) {
  gpuAtomicAdd(sum, x[T]); // default: atomic-contention: 'sum'
}

// The case for float speaks, and that for double gives no warning of its own.
template <class E> __global__ void triples(E *out) {
  for (int j = 0; j < 3; ++j) out[T * 3 + j] = j; // pedantic: non-interleaved-buffer: tensors of double
}
template <class E, class Sum> __global__ void longRows(E *out, int n) {
  for (int j = 0; j < n; ++j) out[T * n + j] = Sum(j); // default: non-interleaved-buffer: where 4 would do
}

void byType(at::Tensor x, int blocks, int n, cudaStream_t stream) {
  AT_DISPATCH_FLOATING_TYPES(x.scalar_type(), "byType", [&] {
    triples<<<blocks, 256, 0, stream>>>(x.data_ptr<scalar_t>());
    longRows<scalar_t, double><<<blocks, 256, 0, stream>>>(x.data_ptr<scalar_t>(), n);
  });
}
