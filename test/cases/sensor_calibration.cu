// RUN: %expect %s
// Every thread reloads its block's calibration on every iteration, but the streaming accesses hide the cost.
#include <cuda_runtime.h>

struct Calibration {
  float gain;
  float bias;
  float ceiling;
};

// One block per sensor.
__global__ void calibrate(const Calibration *table, const float *raw, float *clean, int samples) {
  const Calibration *mine = table + blockIdx.x;
  const size_t base = size_t(blockIdx.x) * samples;

  for (int s = threadIdx.x; s < samples; s += blockDim.x) {
    float v = raw[base + s] * mine->gain + mine->bias; // pedantic: block-uniform-load
    clean[base + s] = fminf(v, mine->ceiling);
  }
}
