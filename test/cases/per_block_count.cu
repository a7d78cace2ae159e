// RUN: %expect %s
// Every thread loads its block's count once, which the hardware broadcasts at no measurable cost.
__global__ void relax(const int *roundsOfBlock, float *values) {
  const int rounds = roundsOfBlock[blockIdx.x]; // pedantic: block-uniform-load
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v = values[i];
  for (int r = 0; r < rounds; ++r) v = 0.5f * (v + 2.0f / v);
  values[i] = v;
}
