// Included before every unit of an nvcc project, so that Clang accepts what
// nvcc does.

#ifndef WARPLINT_NVCC_DIALECT_H
#define WARPLINT_NVCC_DIALECT_H
#pragma clang system_header

// nvcc's own prelude brings these in.
#include <assert.h>
#include <ctype.h>
#include <math.h>
#include <new>
#include <stdio.h>
#include <time.h>
#include <type_traits>

// These two decide once which compiler CCCL is written for, and must see Clang.
#if __has_include(<nv/target>)
#include <nv/target>
#endif
#if __has_include(<cuda/std/__cccl/compiler.h>)
#include <cuda/std/__cccl/compiler.h>
#endif
// Projects keep their kernels behind this.
#define __NVCC__ 1
#define __NVCC_DIAG_PRAGMA_SUPPORT__ 1

#include "device_builtins.h"

// Clang's own overload is in float. The attribute makes this one win.
__device__ inline double pow(float __x, int __y)
    __attribute__((enable_if(true, ""))) {
  return pow(static_cast<double>(__x), static_cast<double>(__y));
}
namespace std {
using ::pow;
}

// nvcc's traits for extended lambdas. To Clang, one with no attribute is
// `__host__ __device__`, and so is any generic one here.
namespace __warplint {
template <class __F> constexpr bool __is_closure() {
  return !__builtin_strncmp(__builtin_strchr(__PRETTY_FUNCTION__, '='),
                            "= (lambda ", 10);
}
template <class __T> __host__ __device__ __T &&__make();
// This operator hides the closure's only if both are for the same sides.
template <class __F, class... __A> struct __both_sides : __F {
  using __F::operator();
  __host__ __device__ __both_sides *operator()(__A...) const;
};
template <class __F, class __R, class... __A>
__device__ auto __on_host(__R (__F::*)(__A...) const) -> std::is_same<
    decltype(__make<__both_sides<__F, __A...>>()(__make<__A>()...)),
    __both_sides<__F, __A...> *>;
template <class __F, class = void> struct __runs_on_host : std::true_type {};
template <class __F>
struct __runs_on_host<__F, decltype(void(__on_host(&__F::operator())))>
    : decltype(__on_host(&__F::operator())){};
template <bool __Host, class __F, bool = __is_closure<__F>()>
struct __lambda : std::false_type {};
template <bool __Host, class __F>
struct __lambda<__Host, __F, true>
    : std::integral_constant<bool, __runs_on_host<__F>::value == __Host> {};
} // namespace __warplint
#define __nv_is_extended_device_lambda_closure_type(...)                       \
  (::__warplint::__lambda<false, __VA_ARGS__>::value)
#define __nv_is_extended_device_lambda_with_preserved_return_type(...)         \
  (::__warplint::__lambda<false, __VA_ARGS__>::value)
#define __nv_is_extended_host_device_lambda_closure_type(...)                  \
  (::__warplint::__lambda<true, __VA_ARGS__>::value)

// nvcc has min and max in host code too.
#define __WARPLINT_HOST_MIN_MAX(A, B)                                          \
  __host__ decltype((A)0 + (B)0) min(A, B);                                    \
  __host__ decltype((A)0 + (B)0) max(A, B);
#define __WARPLINT_HOST_MIN_MAX_PAIR(A, B)                                     \
  __WARPLINT_HOST_MIN_MAX(A, A)                                                \
  __WARPLINT_HOST_MIN_MAX(A, B)                                                \
  __WARPLINT_HOST_MIN_MAX(B, A)                                                \
  __WARPLINT_HOST_MIN_MAX(B, B)
__WARPLINT_HOST_MIN_MAX_PAIR(int, unsigned)
__WARPLINT_HOST_MIN_MAX_PAIR(long, unsigned long)
__WARPLINT_HOST_MIN_MAX_PAIR(long long, unsigned long long)
__WARPLINT_HOST_MIN_MAX_PAIR(float, double)
#undef __WARPLINT_HOST_MIN_MAX_PAIR
#undef __WARPLINT_HOST_MIN_MAX

// From here on, the user's own files see the macros of that version of GCC.
#if !defined(__WARPLINT_HOST_CLANG__) && defined(_GLIBCXX_RELEASE)
#ifdef __WARPLINT_HOST_GCC__
#define __WARPLINT_GNUC__ __WARPLINT_HOST_GCC__
#else
#define __WARPLINT_GNUC__ _GLIBCXX_RELEASE
#endif
#endif

#endif
