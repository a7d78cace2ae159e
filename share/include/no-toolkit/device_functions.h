// What the toolkit adds to Clang's own device functions.

#ifndef WARPLINT_DEVICE_FUNCTIONS_H
#define WARPLINT_DEVICE_FUNCTIONS_H

#define __WARPLINT_AXES(Variable)                                              \
  __device__ inline __cuda_builtin_##Variable##_t::operator dim3() const {     \
    return {x, y, z};                                                          \
  }                                                                            \
  __device__ inline __cuda_builtin_##Variable##_t::operator uint3() const {    \
    return {x, y, z};                                                          \
  }
__WARPLINT_AXES(threadIdx)
__WARPLINT_AXES(blockIdx)
__WARPLINT_AXES(blockDim)
__WARPLINT_AXES(gridDim)
#undef __WARPLINT_AXES

extern "C" {
__device__ int printf(const char *, ...);
__device__ void *malloc(size_t) noexcept;
__device__ void free(void *) noexcept;
[[noreturn]] __device__ void __assert_fail(const char *, const char *, unsigned,
                                           const char *);
}
__device__ void __nanosleep(unsigned);

// The value is converted to the type that the address has.
#define __WARPLINT_ATOMIC(Name)                                                \
  template <class T, class... Values> __device__ T Name(T *, Values...);       \
  template <class T, class... Values>                                          \
  __device__ T Name##_block(T *, Values...);                                   \
  template <class T, class... Values>                                          \
  __device__ T Name##_system(T *, Values...);
__WARPLINT_ATOMIC(atomicAdd)
__WARPLINT_ATOMIC(atomicSub)
__WARPLINT_ATOMIC(atomicExch)
__WARPLINT_ATOMIC(atomicMin)
__WARPLINT_ATOMIC(atomicMax)
__WARPLINT_ATOMIC(atomicInc)
__WARPLINT_ATOMIC(atomicDec)
__WARPLINT_ATOMIC(atomicCAS)
__WARPLINT_ATOMIC(atomicAnd)
__WARPLINT_ATOMIC(atomicOr)
__WARPLINT_ATOMIC(atomicXor)
#undef __WARPLINT_ATOMIC

#define __WARPLINT_MIN_MAX(A, B, Min, Max)                                     \
  __device__ inline decltype((A)0 + (B)0) min(A a, B b) {                      \
    return Min(decltype(a + b)(a), decltype(a + b)(b));                        \
  }                                                                            \
  __device__ inline decltype((A)0 + (B)0) max(A a, B b) {                      \
    return Max(decltype(a + b)(a), decltype(a + b)(b));                        \
  }
#define __WARPLINT_MIN_MAX_WIDER(A, B, Min, Max)                               \
  __WARPLINT_MIN_MAX(A, B, Min, Max)                                           \
  __WARPLINT_MIN_MAX(B, A, Min, Max)                                           \
  __WARPLINT_MIN_MAX(B, B, Min, Max)
__WARPLINT_MIN_MAX(long, long, llmin, llmax)
__WARPLINT_MIN_MAX(long long, long long, llmin, llmax)
__WARPLINT_MIN_MAX(float, float, fminf, fmaxf)
__WARPLINT_MIN_MAX_WIDER(int, unsigned, umin, umax)
__WARPLINT_MIN_MAX_WIDER(long, unsigned long, ullmin, ullmax)
__WARPLINT_MIN_MAX_WIDER(long long, unsigned long long, ullmin, ullmax)
__WARPLINT_MIN_MAX_WIDER(float, double, fmin, fmax)
#undef __WARPLINT_MIN_MAX_WIDER
#undef __WARPLINT_MIN_MAX

typedef unsigned long long cudaTextureObject_t;
template <class T> __device__ T tex1Dfetch(cudaTextureObject_t, int);
template <class T> __device__ T tex1D(cudaTextureObject_t, float);
template <class T> __device__ T tex2D(cudaTextureObject_t, float, float);
template <class T> __device__ T tex3D(cudaTextureObject_t, float, float, float);

#endif
