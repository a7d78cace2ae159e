// RUN: %expect %s
// With the store gone, the helper's 512 x 512 loop is deleted and the kernel only looks fast.
__device__ float project(const float *image, float angle) {
  float sum = 0;
  for (int r = 0; r < 512; ++r)
    for (int c = 0; c < 512; ++c) sum += image[r * 512 + c] * __sinf(angle * c);
  return sum;
}

__global__ void backProject(const float *image, float *volume, int count) {
  const int voxel = blockIdx.x * blockDim.x + threadIdx.x;
  if (voxel >= count) return;
  float density = 0;
  density = project(image, voxel * 0.01f); // default: unstored-result
  // volume[voxel] = density;
  __syncthreads();
}
