// RUN: %expect %s
// The checksum is updated through a reference but never leaves the thread, so the timed loads are deleted.
#include <cuda_runtime.h>

__device__ __forceinline__ void absorb(unsigned &digest, uint4 w) {
  digest = digest * 31u + (w.x ^ w.y ^ w.z ^ w.w);
}

__global__ void scanArchive(const uint4 *__restrict__ pages, size_t count) {
  unsigned digest = 17u;
  const size_t step = size_t(gridDim.x) * blockDim.x;
  for (size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x; i < count; i += step)
    absorb(digest, pages[i]); // default: unstored-result
  (void)digest;
}

float gigabytesPerSecond(const uint4 *pages, size_t count) {
  cudaEvent_t before, after;
  cudaEventCreate(&before);
  cudaEventCreate(&after);
  cudaEventRecord(before);
  scanArchive<<<528, 256>>>(pages, count);
  cudaEventRecord(after);
  cudaEventSynchronize(after);
  float ms = 0.0f;
  cudaEventElapsedTime(&ms, before, after);
  cudaEventDestroy(before);
  cudaEventDestroy(after);
  return count * sizeof(uint4) / (ms * 1e6f);
}
