// RUN: warplint --format=json %s -- -arch=sm_90 | FileCheck %s
// CHECK: "compiler_errors": 0
__global__ void count(unsigned *total) {
#if __CUDACC_VER_MAJOR__ >= 13
  const unsigned seen = __nv_atomic_load_n(total, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
  __nv_atomic_fetch_or(total, seen, __NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_DEVICE);
#endif
}
