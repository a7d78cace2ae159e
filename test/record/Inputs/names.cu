// nvcc puts a hash of this file's path in most of these names.
#include <cstdio>
namespace {
__device__ int calls;
template <typename T> __global__ void hidden(T *x) {
  static int runs = 3;
  *x = ++calls + ++runs;
}
}
__constant__ float table[4] = {1};
__global__ void talks(int i) { printf("%f", table[i]); }
void run() { hidden<<<1, 1>>>((float *)nullptr); }
