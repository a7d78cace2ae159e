// Lets g++ compile a kernel for the stand-in driver, which defines these.

#define ON_HOST
#define __global__
#define __device__
#define __constant__
#define __shared__

#include <math.h>
#include <stdio.h>

struct Index {
  unsigned x, y, z;
};

extern "C" {
extern Index threadIdx, blockIdx, blockDim, gridDim;
long long clock64();
// For share/try/pages.cu.
unsigned Shared[256];
}

// Threads run one after another.
template <typename T> T atomicAdd(T *At, T More) {
  return (*At += More) - More;
}
