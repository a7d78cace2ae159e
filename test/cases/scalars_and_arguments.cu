// RUN: %expect %s
// Scalars live in registers and kernel arguments in constant memory; neither needs staging.
__global__ void blend(float *out, const float *a, const float *b, float wa, float wb, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float mixed;
  mixed = wa * a[i] + wb * b[i];
  out[i] = mixed;
}
