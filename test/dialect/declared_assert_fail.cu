// RUN: warplint --format=json %s -- -DNDEBUG -isystem %S/system | FileCheck %s
// RUN: warplint --format=json %s -- -DNDEBUG -isystem %S/system -ccbin clang++ | FileCheck %s
// CHECK: "kernels": 3,
// CHECK: "compiler_errors": 0
#include <checked.h>
__global__ void checked(int *x) { ALWAYS(x); x[threadIdx.x] = 0; }
void onHost(int n) { ALWAYS(n); }
#ifdef HAS_KERNELS
__global__ void ofTheLibrary(int *x) { x[threadIdx.x] = 0; }
#endif
#ifndef __CUDA__
__global__ void forNvcc(int *x) { x[threadIdx.x] = 0; }
#endif
