// RUN: %expect %s

__constant__ float table[256];
__constant__ float few[4];

__global__ void byThread(float *out) {
  out[threadIdx.x] = table[threadIdx.x]; // default: divergent-constant-load: read 32 different elements
}

__global__ void byData(const unsigned char *in, float *out) {
  out[threadIdx.x] = table[in[threadIdx.x]]; // default: divergent-constant-load: assumed to differ
}

__global__ void twoAddresses(float *out) {
  out[threadIdx.x] = table[threadIdx.x & 1]; // pedantic: divergent-constant-load
}

__global__ void byBlock(float *out) { out[threadIdx.x] = table[blockIdx.x]; }
__global__ void byWarp(float *out) { out[threadIdx.x] = table[threadIdx.x / 32]; }
__global__ void byArgument(float *out, int k) { out[threadIdx.x] = table[k]; }
__global__ void byLoop(float *out, int n) {
  float sum = 0;
  for (int i = 0; i < n; ++i) sum += table[i] * threadIdx.x;
  out[threadIdx.x] = sum;
}
__global__ void fewEntries(const int *kind, float *out) {
  out[threadIdx.x] = few[kind[threadIdx.x]];
}
