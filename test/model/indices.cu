// RUN: %expect %s
#define T (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void clampedRow(float *x, int rows, int n) {
  for (int i = 0; i < n; ++i) x[min(int(T), rows - 1) * n + i] = 0; // default: non-interleaved-buffer
}
__global__ void clampedIndex(const float *x, float *y, int size, int n) {
  float sum = 0;
  for (int i = 0; i < n; ++i) sum += x[max(0, min(int(T) * n + i, size - 1))]; // default: non-interleaved-buffer
  y[T] = sum;
}
__global__ void stencil(const float *x, float *y, int n, int radius) {
  const int t = T;
  y[t] = x[max(t - radius, 0)] + x[t + radius < n ? t + radius : n - 1];
}

__global__ void chunks(float *x, int n) {
  const int chunk = (n + gridDim.x * blockDim.x - 1) / (gridDim.x * blockDim.x);
  const int begin = T * chunk, end = min(begin + chunk, n);
  for (int i = begin; i < end; ++i) x[i] = 0; // default: non-interleaved-buffer
}
__global__ void shares(float *x, long n) {
  const long t = T, threads = gridDim.x * blockDim.x;
  for (long i = t * n / threads; i < (t + 1) * n / threads; ++i) x[i] = 0; // default: non-interleaved-buffer: steps by the number of threads
}
__global__ void pooling(const float *x, float *y, int from, int to) {
  for (int i = T * from / to; i < (T + 1) * from / to; ++i) y[T] = x[i];
}
__global__ void search(const int *keys, int *out, int n) {
  int at = 0;
  for (int left = n; left > 32; left /= 33) at += __popc(__ballot_sync(~0u, keys[at + threadIdx.x * (left / 33)] < n));
  out[T] = at;
}
__global__ void chunksOfBlocks(float *x, int n) {
  const int chunk = n / gridDim.x, begin = blockIdx.x * chunk;
  for (int i = begin + threadIdx.x; i < begin + chunk; i += blockDim.x) x[i] = 0;
}
void run(float *x, int n) { chunks<<<8, 128>>>(x, n); }

__global__ void rowEach(const int *first, const float *values, float *y) {
  float sum = 0;
  for (int j = first[T]; j < first[T + 1]; ++j) sum += values[j]; // default: non-interleaved-buffer: rows are assumed to be long
  y[T] = sum;
}
__global__ void rowForWarp(const int *first, float *values) {
  const int row = T / 32;
  for (int j = first[row] + threadIdx.x % 32; j < first[row + 1]; j += 32) values[j] = 0;
}
__global__ void anyRange(const int *first, const int *last, float *values) {
  for (int j = first[T]; j < last[T]; ++j) values[j] = 0;
}

__global__ void pitched(float *image, size_t pitch, int n) {
  char *at = (char *)image + T * pitch;
  for (int i = 0; i < n; ++i, at += sizeof(float)) *(float *)at = 0; // default: non-interleaved-buffer: 'pitch' bytes apart
}
__global__ void endOfSlice(const int *lengths, int *keys, int *last) {
  int *at = keys + T * 16;
  for (int left = lengths[T]; left > 0; --left) ++at;
  last[T] = *at; // default: strided-access: 4 bytes of every 64
}
__global__ void downPitched(float *image, size_t pitch, int n) {
  char *at = (char *)(image + T);
  for (int i = 0; i < n; ++i, at += pitch) *(float *)at = 0;
}

struct Divider {
  unsigned by, magic, shift;
  __device__ unsigned quotient(unsigned n) const { return (__umulhi(n, magic) + n) >> shift; }
};
__global__ void transposed(float *to, const float *from, Divider d, int pitch) {
  const unsigned t = T, y = d.quotient(t), x = t - y * d.by;
  to[y * pitch + x] =
      from[x * pitch + y]; // default: strided-access: transpose through a __shared__ tile
}
__global__ void exchanged(float *m, int rows, int columns) {
  m[T % rows * columns + T / rows] = 0; // default: strided-access: '/' and '%' are exchanged
}
__global__ void inOrder(float *m, int columns, int pitch) { m[T / columns * pitch + T % columns] = 0; }
