// RUN: %expect %s

#define T (blockIdx.x * blockDim.x + threadIdx.x)

#define SPLIT(i, a, b, c) (i % a + i / a % b * 3 + i / a / b % c * 5 + i / a / b / c)

__global__ void flat(float *out, long wide, long tall, long deep) {
  const long i = T;
  out[i] = SPLIT(i, wide, tall, deep); // default: index-division: 3 integer divisions by a run-time value, in 64 bits
}

__global__ void inLoop(int *out, int n, int m) {
  int sum = 0;
  for (int i = 0; i < n; ++i) sum += (T + i) % m; // default: index-division: a multiplication and a shift
  out[T] = sum;
}

__global__ void threeInWords(float *out, int wide, int tall, int deep) {
  const int i = T;
  out[i] = SPLIT(i, wide, tall, deep);
}

__global__ void placesTheBlock(float *out, long wide, long tall, long deep) {
  const long i = blockIdx.x;
  out[T] = SPLIT(i, wide, tall, deep);
}

__global__ void constants(float *out) {
  const long i = T;
  out[i] = SPLIT(i, 7, 11, 13);
}

template <long Wide> __global__ void templated(float *out) {
  const long i = T;
  out[i] = SPLIT(i, Wide, Wide, Wide);
}
template __global__ void templated<9>(float *);

__global__ void waitsForMemory(const float4 *in, float4 *out, int wide) {
  float4 v = in[T];
  v.x += T % wide;
  out[T] = v;
}

__global__ void beforeLongLoop(const float *in, float *out, long a, long b, long c, int n) {
  const long i = T;
  float sum = SPLIT(i, a, b, c);
  for (int k = 0; k < n; ++k) sum += in[k * n + i];
  out[i] = sum;
}

__global__ void byData(const long *by, float *out) {
  const long i = T, d = by[i];
  out[i] = SPLIT(i, d, d, d);
}
