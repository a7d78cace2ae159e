// What NVRTC declares by itself, which is no C or C++ library. So the command
// has no C++ library, and while the first macro below stands, a missing header
// is skipped. C's headers may lie among the toolkit's, and are kept out by
// guards.

#pragma clang system_header

#define __WARPLINT_SKIP_MISSING__
// The toolkit's headers are read as Clang knows them, which is as nvcc's.
#pragma push_macro("__CUDACC_RTC__")
#undef __CUDACC_RTC__
#define __cuda_cuda_h__
#define CURAND_MTGP32_KERNEL_H
#define __CLANG_LIMITS_H
#define __CLANG_CUDA_WRAPPERS_CMATH
#define _CTYPE_H
#define _FEATURES_H
#define _LIBC_LIMITS_H_
#define _MEMORY_H
#define _STDLIB_H
#define _STRING_H
#define CUDA_VERSION (__CUDACC_VER_MAJOR__ * 1000 + __CUDACC_VER_MINOR__ * 10)

#define __need_size_t
#define __need_ptrdiff_t
#define __need_NULL
#include <stddef.h>
typedef long clock_t;

// Clang's mathematics needs these. With no type to promote, its overloads are
// NVRTC's, in which pow(float, int) is a float.
#define HUGE_VAL __builtin_huge_val()
#define HUGE_VALF __builtin_huge_valf()
#define INT_MAX __INT_MAX__
#define INT_MIN (-__INT_MAX__ - 1)
#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4
#define cuuint32_t unsigned
#define numeric_limits __no_limits
#define vprintf __nvrtc_vprintf

namespace std {
template <class> struct __no_limits {
  static const bool is_integer = false, is_specialized = false;
};

template <class __T> constexpr __remove_reference_t(__T) &&move(__T &&__x) {
  return static_cast<__remove_reference_t(__T) &&>(__x);
}
template <class __T, class __U> constexpr __T &&forward(__U &&__x) {
  return static_cast<__T &&>(__x);
}
template <class __T> class initializer_list {
  const __T *__first = nullptr;
  size_t __count = 0;

public:
  constexpr size_t size() const { return __count; }
  constexpr const __T *begin() const { return __first; }
  constexpr const __T *end() const { return __first + __count; }
};
} // namespace std

#ifndef __WARPLINT_NO_TOOLKIT__
#include <__clang_cuda_runtime_wrapper.h>
#else
#undef CUDA_VERSION
#include <cuda_runtime.h>
#endif
#include "device_builtins.h"

__device__ inline void *operator new(size_t, void *__at) noexcept {
  return __at;
}
__device__ inline void *operator new[](size_t, void *__at) noexcept {
  return __at;
}
#define assert(...) ((__VA_ARGS__) ? (void)0 : __assert_fail("", "", 0, ""))

// A program may define any of these itself.
#undef HUGE_VAL
#undef HUGE_VALF
#undef INT_MAX
#undef INT_MIN
#undef FP_NAN
#undef FP_INFINITE
#undef FP_ZERO
#undef FP_SUBNORMAL
#undef FP_NORMAL
#undef cuuint32_t
#undef numeric_limits
#undef vprintf
#undef CUDA_VERSION
#undef __cuda_cuda_h__
#undef CURAND_MTGP32_KERNEL_H
#undef __CLANG_LIMITS_H
#undef __CLANG_CUDA_WRAPPERS_CMATH
#undef _CTYPE_H
#undef _FEATURES_H
#undef _LIBC_LIMITS_H_
#undef _MEMORY_H
#undef _STDLIB_H
#undef _STRING_H
#undef __WARPLINT_SKIP_MISSING__
#pragma pop_macro("__CUDACC_RTC__")

// NVRTC has these functions built in, and an access in one must still be seen.
#define __FORCE_INCLUDE_CUDA_FP16_HPP_FROM_FP16_H__
#define __FORCE_INCLUDE_CUDA_BF16_HPP_FROM_BF16_H__

// There is no host, and no host's compiler.
#undef __clang__
#undef __GNUC__
#undef __GNUG__
#undef __linux__
#undef __unix__
#undef __x86_64__
#undef __SIZEOF_INT128__
#undef linux
#undef unix

#if __has_include(<nv/target>)
#include <nv/target>
#endif
