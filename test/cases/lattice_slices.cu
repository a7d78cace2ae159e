// RUN: %expect %s
// Each thread works in its own contiguous slice, so neighbouring lanes are a whole slice apart.
struct Pair { float re, im; };

__global__ void rollBack(Pair *workspace, float *price, int steps) {
  const int option = blockIdx.x * blockDim.x + threadIdx.x;
  Pair *nodes = workspace + (steps + 1) * option;
  for (int i = 0; i <= steps; ++i) nodes[i] = {float(i), float(option)}; // default: non-interleaved-buffer
  for (int t = steps; t > 0; --t)
    for (int i = 0; i < t; ++i) nodes[i].re = 0.5f * (nodes[i].re + nodes[i + 1].im);
  price[option] = nodes[0].re;
}
