// RUN: warplint --format=json %s -- -arch=sm_90 --extended-lambda | FileCheck %s
// CHECK: "compiler_errors": 0
#if defined(__clang__) || __GNUC__ < 7 || !defined(__NVCC__)
#error "nvcc's host compiler is GCC"
#endif
#include <string>
#include <type_traits>
#ifdef __clang_major__
#error "and still is after a system header"
#endif

static_assert(std::is_same<decltype(pow(1.f, 2)), double>::value, "");
template <class F> void expect(F, std::true_type) {
  static_assert(__nv_is_extended_device_lambda_closure_type(F), "");
  static_assert(!__nv_is_extended_host_device_lambda_closure_type(F), "");
}
template <class F> void expect(F, std::false_type) {
  static_assert(!__nv_is_extended_device_lambda_closure_type(F), "");
  static_assert(__nv_is_extended_host_device_lambda_closure_type(F), "");
}
static_assert(!__nv_is_extended_device_lambda_closure_type(std::string), "");
void run() {
  expect([] __device__(int) {}, std::true_type());
  expect([] __host__ __device__(int) {}, std::false_type());
}
__managed__ float level;
__global__ void __maxnreg__(32) clear(float *x) { x[threadIdx.x] = level; }
