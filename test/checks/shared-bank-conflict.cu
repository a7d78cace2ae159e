// RUN: %expect %s

#define X threadIdx.x
#define Y threadIdx.y

__global__ void transpose(float *x) {
  __shared__ float tile[32][32];
  tile[Y][X] = x[Y * 32 + X];
  __syncthreads();
  x[Y * 32 + X] = tile[X][Y]; // default: shared-bank-conflict: make each row 33 elements long instead of 32
}

__global__ void stride(float *x) {
  __shared__ float tile[1024];
  tile[X * 4] = x[X]; // pedantic: shared-bank-conflict: 4-way
  __syncthreads();
  x[X] = tile[X];
}

__global__ void padded(float *x) {
  __shared__ float tile[32][33];
  tile[Y][X] = x[Y * 32 + X];
  __syncthreads();
  x[Y * 32 + X] = tile[X][Y];
}

__global__ void swizzled(float *x) {
  __shared__ float tile[32][32];
  tile[Y][X ^ Y] = x[Y * 32 + X];
  __syncthreads();
  x[Y * 32 + X] = tile[X][Y ^ X];
}

__global__ void broadcast(float *x) {
  __shared__ float tile[1024];
  tile[X] = x[X];
  __syncthreads();
  x[X] = tile[X / 32 * 32];
}

template <class V> __global__ void wide(V *x) {
  __shared__ V tile[256];
  tile[X] = x[X];
  __syncthreads();
  x[X] = tile[255 - X];
}
template __global__ void wide(double *);
template __global__ void wide(float4 *);

__global__ void twoWays(float *x) {
  __shared__ float tile[512];
  tile[X * 2] = x[X];
  __syncthreads();
  x[X] = tile[X];
}

__global__ void runTimeStride(float *x, int pitch) {
  extern __shared__ float dynamic[];
  dynamic[X * pitch] = x[X];
  __syncthreads();
  x[X] = dynamic[X];
}

template <class Offset> __device__ void stage(const float *in, float *out, Offset offset) {
  extern __shared__ float pool[];
  _Pragma("unroll") for (int b = 0; b < 8; ++b) pool[offset + threadIdx.x * 8 + b] = in[b];
}
__global__ void anyOffset(const float *in, float *out, int n) { stage(in, out, n); } // default: shared-bank-conflict: 8-way
__global__ void alignedOffset(const float *in, float *out, int n) { stage(in, out, 4 * n); }

__global__ void lastStep(float *x) {
  __shared__ float sums[256];
  sums[threadIdx.x] = x[threadIdx.x];
  __syncthreads();
  if (threadIdx.x < 8) x[threadIdx.x] = sums[threadIdx.x * 32]; // pedantic: shared-bank-conflict: a few threads
}

__global__ void __launch_bounds__(384) noRoomToPad(float *x, int n) {
  __shared__ float tile[384][32];
  for (int i = 0; i < n; ++i) tile[X][i] = x[X] + i; // default: shared-bank-conflict: use 'i ^ (i / 32 % 32)' in place of the flat index
  __syncthreads();
  x[X] = tile[0][X % 32];
}
