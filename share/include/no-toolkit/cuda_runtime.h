// Stands in for the CUDA Toolkit where none is installed. It declares enough
// for ordinary kernels to parse, and nothing that could be linked.

#ifndef WARPLINT_CUDA_RUNTIME_H
#define WARPLINT_CUDA_RUNTIME_H

#define __CUDACC__ 1
#define __CUDA_RUNTIME_H__
#define CUDA_VERSION 13000
#define CUDART_VERSION 13000

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((device))
#define __grid_constant__ __attribute__((grid_constant))
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __align__(Bytes) __attribute__((aligned(Bytes)))
#define CUDARTAPI

// Clang brings the mathematics and most intrinsics, in this order.
// clang-format off
#include <__clang_cuda_math_forward_declares.h>
#include <climits>
#include <cmath>
#include <cstdlib>
#include <stdlib.h>
#include <string.h>
#include <vector_types.h>
#include <__clang_cuda_builtin_vars.h>
#include <__clang_cuda_libdevice_declares.h>
#include <__clang_cuda_device_functions.h>
#include <__clang_cuda_math.h>
#include <__clang_cuda_cmath.h>
#include <__clang_cuda_intrinsics.h>
// clang-format on

#include <cuda_runtime_api.h>
#include <device_functions.h>

#endif
