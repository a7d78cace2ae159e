// RUN: %expect %s
// The load that this kernel is meant to time goes to a variable nobody reads.
__global__ void timeRegisterLoad(const float *field, int width) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  float sample;
  sample = field[y * width + x]; // default: unstored-result
  __syncthreads();
}
