// RUN: %expect %s
// No thread reads the tile, so nvcc 13 deletes the store and the load behind it.
__global__ void timeSharedLoad(const float *field, int width) {
  __shared__ float tile[32][32];
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  tile[threadIdx.y][threadIdx.x] = field[y * width + x]; // default: unstored-result
  __syncthreads();
}
