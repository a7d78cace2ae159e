// RUN: %expect %s

#define T (blockIdx.x * blockDim.x + threadIdx.x)

#define SPLIT(i, a, b, c) (i % a + i / a % b * 3 + i / a / b % c * 5 + i / a / b / c)

// warplint: typical gridDim.x=65536
__global__ void flat(float *out, long wide, long tall, long deep) {
  const long i = T;
  out[i] = SPLIT(i, wide, tall, deep); // default: index-division: divides 64-bit integers by run-time values
}

__global__ void inLoop(int *out, int n, int m) {
  int sum = 0;
  for (int i = 0; i < n; ++i) sum += (T + i) % m; // default: index-division: a multiplication and a shift
  out[T] = sum;
}

__global__ void threeInWords(float *out, int wide, int tall, int deep) {
  const int i = T;
  out[i] = SPLIT(i, wide, tall, deep); // pedantic: index-division: at assumed sizes
}

__global__ void placesTheBlock(float *out, long wide, long tall, long deep) {
  const long i = blockIdx.x;
  out[T] = SPLIT(i, wide, tall, deep); // pedantic: index-division: at assumed sizes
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

struct Box { long sides[4]; };
__global__ void fromArray(Box box, float *out) {
  long rest = T, sum = 0;
  for (int d = 0; d < 4; ++d) sum += rest % box.sides[d] * d, rest /= box.sides[d]; // default: index-division
  out[T] = sum;
}

// warplint: typical gridDim.x=65536
__global__ void taps(float *out, const float *in, long wide, long tall, long deep, int channels) {
  const long i = T;
  for (int tap = 0; tap < 9; ++tap) {
    const long at = SPLIT((i + tap), wide, tall, deep); // pedantic: index-division: an inner loop of unknown length
    float sum = 0;
    for (int c = 0; c < channels; ++c) sum += in[c];
    out[i] += sum * at;
  }
}
