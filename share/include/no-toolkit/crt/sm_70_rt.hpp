// Clang's intrinsics include this header of the toolkit's, and need these.

typedef unsigned cuuint32_t;
__device__ unsigned __isShared(const void *);
__device__ size_t __cvta_generic_to_global(const void *);
__device__ size_t __cvta_generic_to_shared(const void *);
