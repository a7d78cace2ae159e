// RUN: %expect %s
// The loop does little but load addresses that are the same for the whole block.
__global__ void evaluate(const float *coefficients, int degree, float *points) {
  const int p = blockIdx.x * blockDim.x + threadIdx.x;
  const float x = points[p];
  float y = 0;
  for (int i = 0; i <= degree; ++i) y = y * x + coefficients[i]; // default: block-uniform-load
  points[p] = y;
}
