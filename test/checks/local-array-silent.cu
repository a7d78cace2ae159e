// RUN: %expect %s
#define T (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void constantIndices(const float *in, float *out, int n) {
  float row[200];
  for (int i = 0; i < 200; ++i) row[i] = in[i * n + T];
  float sum = 0;
  for (int i = 0; i < 200; ++i) sum += row[i];
  out[T] = sum;
}

__global__ void boundTestedInside(const float *in, float *out, int n, int used) {
  float row[16] = {};
#pragma unroll
  for (int i = 0; i < 16; ++i)
    if (i < used) row[i] = in[i * n + T];
  out[T] = row[0] * row[15];
}

__global__ void pair(const int *keys, int *out, int n) {
  int both[2] = {};
  for (int i = 0; i < n; ++i) ++both[keys[i * n + T] & 1];
  out[T] = both[0] - both[1];
}

__global__ void oneLookUp(const int *in, int *out, int n, unsigned x) {
  const int four[4] = {in[T], in[n + T], in[2 * n + T], in[3 * n + T]};
  out[T] = four[x % 4];
}

template <int N> __device__ float sum(const float (&a)[N]) {
  float total = 0;
  for (float x : a) total += x;
  return total;
}
__global__ void inlinedHelper(const float *in, float *out, int n) {
  float row[8];
  for (int i = 0; i < 8; ++i) row[i] = in[i * n + T];
  out[T] = sum(row);
}

__global__ void triangle(const float *in, float *out, int n) {
  float a[6];
  for (int i = 0; i < 6; ++i) a[i] = in[i * n + T];
  for (int i = 0; i < 6; ++i)
    for (int j = 0; j < i; ++j) a[i] += a[j];
  out[T] = a[5];
}

__global__ void halving(const float *in, float *out, int n) {
  float a[8];
  for (int i = 0; i < 8; ++i) a[i] = in[i * n + T];
#pragma unroll
  for (int half = 4; half > 0; half /= 2)
#pragma unroll
    for (int i = 0; i < half; ++i) a[i] += a[i + half];
  out[T] = a[0];
}

__global__ void vectorCast(const float4 *in, float *out) {
  float parts[4];
  *reinterpret_cast<float4 *>(parts) = in[T];
  out[T] = parts[0] + parts[3];
}

__global__ void sharedAndConstant(const int *keys, int *out) {
  __shared__ int tile[256];
  static const int squares[4] = {0, 1, 4, 9};
  tile[threadIdx.x] = squares[keys[T] & 3];
  __syncthreads();
  out[T] = tile[keys[T] & 255];
}

__global__ void smallAndUnread(float *out) {
  float scratch[16];
  (void)scratch;
  out[T] = 0;
}

struct Stages { float raw[160], cooked[160]; };
__global__ void membersTakeTurns(const float *in, float *out, int n) {
  Stages s;
#pragma unroll
  for (int i = 0; i < 160; ++i) s.raw[i] = in[i * 256L + threadIdx.x];
#pragma unroll
  for (int i = 0; i < 160; ++i) s.cooked[i] = s.raw[i] * s.raw[i];
  __syncthreads();
#pragma unroll
  for (int i = 0; i < 160; ++i) out[i * 256L + threadIdx.x] = s.cooked[159 - i];
}

__global__ void cursorComesRound(const double *in, double *out, int n) {
  double taps[3] = {in[T], in[n + T], in[2 * n + T]}, sum = 0;
  int cursor = 0;
  for (int row = 0; row < n; ++row)
#pragma unroll
    for (int i = 0; i < 3; ++i) {
      sum = sum * row + taps[cursor];
      if (++cursor == 3) cursor = 0;
    }
  out[T] = sum;
}

__global__ void tenReadByARolledLoop(const float *in, float *out, int n, float s) {
  float taps[10], sum = 0;
#pragma unroll
  for (int i = 0; i < 10; ++i) taps[i] = in[i * n + T] * s + s;
#pragma unroll 1
  for (int i = 0; i < 10; ++i) sum = sum * s + taps[i];
  out[T] = sum;
}

__global__ void selectsAmidOtherWork(const int *keys, int *out, int n) {
  int bins[8] = {}, sum = 0;
  for (int i = 0; i < n; ++i) {
    ++bins[keys[i * n + T] & 7];
#pragma unroll
    for (int j = 0; j < 32; ++j) sum = sum * keys[(i + j) * n + T] + 1;
  }
  for (int i = 0; i < 8; ++i) out[i * n + T] = bins[i] + sum;
}

__global__ void tableOfConstants(const int *in, float *out) {
  const float table[12] = {1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 144, 233};
  out[threadIdx.x] = table[in[threadIdx.x]];
}

__global__ void twoBuffers(const float *in, float *out, int n) {
  float stage[2][4] = {}, sum = 0;
  for (int i = 0; i < n; i += 2)
#pragma unroll
    for (int u = 0; u < 2; ++u)
      for (int j = 0; j < 4; ++j) {
        sum += stage[(i + u) & 1][j];
        stage[(i + u + 1) & 1][j] = in[((i + u) * 4 + j) * 32 + threadIdx.x];
      }
  out[threadIdx.x] = sum;
}
