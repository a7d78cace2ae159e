// RUN: %expect %s
// The scatter is uncoalesced, but its index is data, so no change of layout helps.
__global__ void permute(const int *from, const int *where, int *to, size_t n) {
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    to[where[i]] = from[i];
}
