// RUN: %expect %s
// REQUIRES: nvcc
#include <cub/device/device_for.cuh>
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>

template <class F> struct Guarded {
  F inner;
  int count;
  __device__ void operator()(int i) const { if (i < count) inner(i); }
};
template <class F> __global__ void each(F body) { body(blockIdx.x * blockDim.x + threadIdx.x); }
template <class F> void parallelFor(int n, F f) { each<<<n / 256, 256>>>(Guarded<F>{f, n}); }

struct Scale {
  float *rows;
  int n;
  __device__ void operator()(int row) const {
    for (int i = 0; i < n; ++i) rows[row * n + i] *= 2; // default: non-interleaved-buffer: slice of 'rows',
  }
};
struct Particle { float mass, rest[15]; };

void run(float *a, float *b, Particle *particles, int n) {
  parallelFor(n, [=] __device__(int cell) {
    for (int k = 0; k < n; ++k) a[cell * n + k] = 0; // default: non-interleaved-buffer: 'k * threads + cell'
    a[cell * n] += a[cell * n + n / 2];
  });
  parallelFor(n, [=] __device__(int cell) {
    for (int k = 0; k < n; ++k) a[cell * n + k] = 1; // default: non-interleaved-buffer: slice of 'a',
  });
  parallelFor(n, [=] __device__(int cell) {
    for (int k = 0; k < n; ++k) a[k * n + cell] = 1;
  });
  parallelFor(n, Scale{a, n});
  const int one = n > 0 ? 1 : 1;
  parallelFor(n, [=] __device__(int cell) { a[cell * one] = 1; });
  thrust::for_each_n(thrust::device, thrust::counting_iterator<int>(0), n, [=] __device__(int row) {
    for (int k = 0; k < n; ++k) b[row * n + k] = 0; // default: non-interleaved-buffer: slice of 'b',
  });
  thrust::for_each_n(thrust::device, particles, n, [] __device__(Particle &p) {
    p.mass = 0; // default: strided-access: record of 'p',
  });
  cub::DeviceFor::Bulk(n, [=] __device__(int row) {
    b[row * n] = 0; // default: strided-access: column of 'b',
  });
}
