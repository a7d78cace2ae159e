// Clang's CUDA prelude. That of 22.1.0 lacks a macro which CUDA 13.2 and later
// use to agree with glibc 2.42's own rsqrt.

#pragma clang system_header

#include <features.h>
#if __GLIBC__ * 1000 + __GLIBC_MINOR__ >= 2042
#define _NV_RSQRT_SPECIFIER noexcept(true)
#else
#define _NV_RSQRT_SPECIFIER
#endif
#include <__clang_cuda_runtime_wrapper.h>
