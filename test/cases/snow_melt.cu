// RUN: %expect %s
// threadIdx.x selects the row of a row-major grid in a 32x8 block, so the lanes of a warp are a whole row apart.
#include <cuda_runtime.h>

#define CELL(r, c) ((r) * cols + (c))

__global__ void melt(float *depth, const float *warmth, int rows, int cols, float rate) {
  const int r = blockIdx.x * blockDim.x + threadIdx.x;
  const int c = blockIdx.y * blockDim.y + threadIdx.y;
  if (r < rows && c < cols) {
    const float loss = rate * fmaxf(warmth[CELL(r, c)], 0.0f); // default: strided-access: the same edit serves 'depth'
    depth[CELL(r, c)] = fmaxf(depth[CELL(r, c)] - loss, 0.0f);
  }
}

void meltOneDay(float *depth, const float *warmth) {
  const int rows = 4096, cols = 4096;
  dim3 block(32, 8);
  dim3 grid(rows / block.x, cols / block.y);
  melt<<<grid, block>>>(depth, warmth, rows, cols, 0.003f);
}
