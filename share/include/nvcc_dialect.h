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

// Clang's own attribute forbids constructors. A tool that has warplint's checks
// has this one too.
#if __has_attribute(warplint_shared)
#undef __shared__
#define __shared__ __attribute__((warplint_shared))
#endif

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

#endif
