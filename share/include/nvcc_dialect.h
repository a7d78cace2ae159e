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

// Clang's own attribute forbids constructors. A tool that has warplint's checks
// has this one too.
#if __has_attribute(warplint_shared)
#undef __shared__
#define __shared__ __attribute__((warplint_shared))
// Only Clang defines this, and projects drop kernels where they see it. Their
// code for nvcc needs such a tool too, for `#pragma` in a macro.
#undef __CUDA__
#endif

// nvcc's atomic built-ins have no header.
#if __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1208
#define __NV_ATOMIC_RELAXED 0
#define __NV_ATOMIC_CONSUME 1
#define __NV_ATOMIC_ACQUIRE 2
#define __NV_ATOMIC_RELEASE 3
#define __NV_ATOMIC_ACQ_REL 4
#define __NV_ATOMIC_SEQ_CST 5
#define __NV_THREAD_SCOPE_THREAD 0
#define __NV_THREAD_SCOPE_BLOCK 1
#define __NV_THREAD_SCOPE_CLUSTER 2
#define __NV_THREAD_SCOPE_DEVICE 3
#define __NV_THREAD_SCOPE_SYSTEM 4
#define __WARPLINT_ATOMIC(Name, Result)                                        \
  template <class T, class... Rest>                                            \
  __device__ Result __nv_atomic_##Name(T *, Rest...);
#define __WARPLINT_ATOMIC_UPDATE(Name)                                         \
  __WARPLINT_ATOMIC(Name, void) __WARPLINT_ATOMIC(fetch_##Name, T)
__WARPLINT_ATOMIC(load, void)
__WARPLINT_ATOMIC(load_n, T)
__WARPLINT_ATOMIC(store, void)
__WARPLINT_ATOMIC(store_n, void)
__WARPLINT_ATOMIC(exchange, void)
__WARPLINT_ATOMIC(exchange_n, T)
__WARPLINT_ATOMIC(compare_exchange, bool)
__WARPLINT_ATOMIC(compare_exchange_n, bool)
__WARPLINT_ATOMIC_UPDATE(add)
__WARPLINT_ATOMIC_UPDATE(sub)
__WARPLINT_ATOMIC_UPDATE(and)
__WARPLINT_ATOMIC_UPDATE(or)
__WARPLINT_ATOMIC_UPDATE(xor)
__WARPLINT_ATOMIC_UPDATE(min)
__WARPLINT_ATOMIC_UPDATE(max)
__device__ void __nv_atomic_thread_fence(int, int = __NV_THREAD_SCOPE_SYSTEM);
#undef __WARPLINT_ATOMIC_UPDATE
#undef __WARPLINT_ATOMIC

// Clang's headers lack this intrinsic, and those that follow.
__device__ float __tanhf(float);
#endif

#define __WARPLINT_LOAD(Name)                                                  \
  template <class __T> __device__ __T Name(const __T *);
#define __WARPLINT_STORE(Name)                                                 \
  template <class __T>                                                         \
  __device__ void Name(__T *, typename std::remove_cv<__T>::type);
__WARPLINT_LOAD(__ldca)
__WARPLINT_LOAD(__ldcg)
__WARPLINT_LOAD(__ldcs)
__WARPLINT_LOAD(__ldcv)
__WARPLINT_LOAD(__ldlu)
__WARPLINT_STORE(__stcg)
__WARPLINT_STORE(__stcs)
__WARPLINT_STORE(__stwb)
__WARPLINT_STORE(__stwt)
#undef __WARPLINT_STORE
#undef __WARPLINT_LOAD

#if __CUDA_ARCH__ >= 900
#define __WARPLINT_WIDE_ATOMICS(Scope)                                         \
  __device__ float2 atomicAdd##Scope(float2 *, float2);                        \
  __device__ float4 atomicAdd##Scope(float4 *, float4);                        \
  template <class __T,                                                         \
            class = typename std::enable_if<sizeof(__T) == 16>::type>          \
  __device__ __T atomicExch##Scope(__T *, __T);                                \
  template <class __T,                                                         \
            class = typename std::enable_if<sizeof(__T) == 16>::type>          \
  __device__ __T atomicCAS##Scope(__T *, __T, __T);
__WARPLINT_WIDE_ATOMICS()
__WARPLINT_WIDE_ATOMICS(_block)
__WARPLINT_WIDE_ATOMICS(_system)
#undef __WARPLINT_WIDE_ATOMICS
#endif

// Clang's own overload is in float. The attribute makes this one win.
__device__ inline double pow(float __x, int __y)
    __attribute__((enable_if(true, ""))) {
  return pow(static_cast<double>(__x), static_cast<double>(__y));
}
namespace std {
using ::pow;
}

#undef __managed__
#define __managed__ __attribute__((device))
#undef __maxnreg__
#define __maxnreg__(Count) __attribute__((annotate("warplint::maxnreg", Count)))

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
