// RUN: %expect %s

struct Small { float v[32]; };
struct Large { float v[256]; };

__global__ void smallIndexed(Small p, float *x, int n) { // default: parameter-copy: the 128 bytes of parameter 'p'
  for (int i = 0; i < n; ++i) x[i * n + threadIdx.x] = p.v[i];
}

__global__ void largeWritten(Large p, float *x, int n) { // default: parameter-copy: this writes to it
  p.v[0] = x[threadIdx.x];
  for (int i = 0; i < n; ++i) x[i * n + threadIdx.x] = p.v[i];
}

__device__ __noinline__ float pick(const Large &p, int k) { return p.v[k]; }
__global__ void largePassed(Large p, float *x, int n) { // default: parameter-copy: passed to 'pick'
  x[threadIdx.x] = pick(p, n);
}

__global__ void largeIndexed(Large p, float *x, int n) {
  for (int i = 0; i < n; ++i) x[i * n + threadIdx.x] = p.v[i];
}

__global__ void constantIndices(Small p, float *x, int n) {
  for (int i = 0; i < 32; ++i) x[i * n + threadIdx.x] = p.v[i];
}

__global__ void gridConstant(__grid_constant__ const Small p, float *x, int n) {
  for (int i = 0; i < n; ++i) x[i * n + threadIdx.x] = p.v[i];
}

__global__ void writtenAtConstants(Large p, float *x) {
  p.v[0] += x[threadIdx.x];
  x[threadIdx.x] = p.v[0] * p.v[1];
}
