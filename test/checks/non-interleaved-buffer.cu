// RUN: %expect %s
#define T (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void indexed(float *work, int length) {
  const int option = T;
  for (int i = 0; i < length; ++i) work[option * length + i] = i; // default: non-interleaved-buffer: keep element 'i' of thread 'option' at 'i * threads + option'
  work[option * length] += work[option * length + length / 2];
}

__global__ void bumped(double *work, int length) {
  double *p = work + T * length;
  while (length--) *p++ = 0; // default: non-interleaved-buffer: 32 memory sectors where 8 would do
}

struct Rows {
  const float *data;
  __device__ const float *operator[](int row) const { return data + row * 64; }
};
__global__ void throughView(Rows rows, float *out) {
  float sum = 0;
  for (int i = 0; i < 64; ++i) sum += rows[T][i]; // default: non-interleaved-buffer: 256 bytes apart
  out[T] = sum;
}

__device__ void fill(float *slice, int n) {
  for (int i = 0; i < n; ++i) slice[i] = 1;
}
__global__ void throughHelper(float *work, int n) {
  fill(work + T * n, n); // default: non-interleaved-buffer: the access is made here
}

__global__ void smallRead(const float *in, float *out) {
  float sum = 0;
  for (int i = 0; i < 8; ++i) sum += in[T * 8 + i]; // pedantic: non-interleaved-buffer
  out[T] = sum;
}

__global__ void sameSizeWritten(float *out) {
  for (int i = 0; i < 8; ++i) out[T * 8 + i] = i; // default: non-interleaved-buffer: move 16 bytes at a time
}

__global__ void interleaved(float *work, int length, int threads) {
  for (int i = 0; i < length; ++i) work[i * threads + T] = i;
}

__global__ void gridStride(float *work, int n) {
  for (int i = T; i < n; i += gridDim.x * blockDim.x) work[i] = 0;
}

__global__ void warpPerRow(float *work, int length) {
  for (int i = threadIdx.x % 32; i < length; i += 32) work[T / 32 * length + i] = 0;
}

__global__ void vectors(const float *in, float *out) {
  reinterpret_cast<float4 *>(out)[T] = reinterpret_cast<const float4 *>(in)[T];
}

__global__ void offsetsFromMemory(const int *starts, float *work) {
  for (int i = starts[T]; i < starts[T] + 8; ++i) work[i] = 0;
}

__global__ void oneThreadLaunch(float *work, int length) {
  for (int i = 0; i < length; ++i) work[T * length + i] = i;
}
void launch(float *work) { oneThreadLaunch<<<64, 1>>>(work, 100); }

__global__ void fewTapsAtAnyStride(const float *taps, float *out, int stride) {
  float sum = 0;
  for (int i = 0; i < 4; ++i) sum += taps[T * stride + i]; // pedantic: non-interleaved-buffer
  out[T] = sum;
}

__global__ void vectorOrZero(const int4 *in, int4 *out, int n) {
  const int4 zero = {};
  out[T] = *(T < n ? in + T : &zero);
}

// The fifth word is the first of the next thread's four, and wastes nothing.
__global__ void readsIntoItsNeighbour(const int *in, int *out) {
  const int *own = in + 4 * threadIdx.x;
  const int sum = own[0] + own[1] + own[2] + own[3]; // pedantic: non-interleaved-buffer
  out[threadIdx.x] = sum - own[4];
}

__global__ void findBin(const float *x, float *bins, int n) {
  const float value = x[T];
  for (int b = 0; b < n; ++b)
    if (value >= x[b] && value < x[b + 1]) bins[T * n + b] += 1; // pedantic: non-interleaved-buffer: few lanes
}

template <class E, int N> struct alignas(sizeof(E) * N) Pack { E v[N]; };
__global__ void wholePacks(const Pack<char, 16> *in, Pack<char, 16> *out) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  Pack<char, 16> own = in[t];
  for (int j = 0; j < 16; ++j) own.v[j] += 3;
  out[t] = own;
}

__global__ void packByElement(const Pack<short, 8> *__restrict__ in, int *out) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  int sum = 0;
  for (int j = 0; j < 8; ++j) sum += in[t].v[j]; // pedantic: non-interleaved-buffer: its own slice of 'in'
  out[t] = sum;
}

__global__ void firstHit(const float *x, int *found, int n, int most) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  int hits = 0;
  for (int k = 0; k < n && hits < most; ++k)
    if (x[k * n + t] > 0) {
      if (hits == 0)
        for (int j = 0; j < most; ++j) found[t * most + j] = k; // pedantic: non-interleaved-buffer: few lanes
      ++hits;
    }
}

__global__ void pools(const float *in, float *out, int wide, int step, int size, int pad) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  float top = 0;
  for (int k = 0; k < size; ++k) top = fmaxf(top, in[t / wide * wide + -pad / 2 + t % wide * step + k]);
  out[t] = top;
}

__global__ void nothingToJoin(float *x, int n) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  for (int i = 0; i < n; ++i) x[t * n + i] += 1; // default: non-interleaved-buffer: trips in turn;
}
void launchNothingToJoin(float *x, int n, int blocks) { nothingToJoin<<<blocks, 256>>>(x, n); }

__global__ void shareOfMatrix(const float *m, float *out, int cells, int wide, int pitch) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x, each = cells / (gridDim.x * blockDim.x);
  float sum = 0;
  for (int e = t * each; e < (t + 1) * each; ++e) sum += m[e / wide * pitch + e % wide]; // default: non-interleaved-buffer: neighbouring threads neighbouring elements
  out[t] = sum;
}

__global__ void twoScratchBuffers(float *a, float *b, float *out, int n) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  for (int i = 0; i <= n; ++i) a[t * (n + 1) + i] = i + t; // default: non-interleaved-buffer: the same edit serves 'b'
  for (int i = 0; i <= n; ++i) b[t * (n + 1) + i] = i - t;
  for (int i = 0; i < n; ++i) a[t * (n + 1) + i + 1] += a[t * (n + 1) + i] * b[t * (n + 1) + i];
  out[t] = a[t * (n + 1) + n];
}

__global__ void appended(const int *inside, int *lists, int points, int boxes, int most) {
  const int box = blockIdx.x * blockDim.x + threadIdx.x;
  int count = 0;
  for (int k = 0; k < points; ++k)
    if (inside[k * boxes + box]) lists[box * most + count++] = k; // pedantic: non-interleaved-buffer: few lanes
}

__global__ void scan(int *x, int n) {
  __shared__ int sums[256];
  const int share = (n + blockDim.x - 1) / blockDim.x, first = threadIdx.x * share;
  int sum = 0, before = 0;
  for (int i = first; i < first + share; ++i) sum += x[i]; // pedantic: non-interleaved-buffer: as in a scan
  sums[threadIdx.x] = sum;
  __syncthreads();
  for (int t = 0; t < threadIdx.x; ++t) before += sums[t];
  for (int i = first; i < first + share; ++i) x[i] += before;
}

// The second loop finds the values in registers, so its load is no site.
__global__ void twoPasses(const float *__restrict__ x, float *__restrict__ out, int n) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  float most = 0, sum = 0;
  for (int j = 0; j < 32; ++j) most = fmaxf(most, x[t * 32 + j]); // default: non-interleaved-buffer: slice of 'x'
  out[t] = most;
  for (int j = 0; j < 16; ++j) sum += x[t * 32 + 16 + j] / most;
  out[n + t] = sum;
}

__global__ void copiedBytes(const float *x, float *out) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  float own[16], sum = 0;
  memcpy(own, x + t * 16, sizeof(own)); // default: non-interleaved-buffer: slice of 'x'
  for (int j = 0; j < 16; ++j) sum += own[j];
  out[t] = sum;
}

__global__ void pixels(float *image, int width, int channels) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  for (int c = 0; c < channels; ++c) image[(y * width + x) * channels + c] = c; // pedantic: non-interleaved-buffer: a few channels
}

__global__ void ownProducts(const float *w, float *out, int heads, int groups) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x, each = heads / groups;
  float sum = 0;
  for (int h = 0; h < each; ++h) sum += w[t * each + h]; // default: non-interleaved-buffer: 16 bytes at a time
  out[t] = sum;
}

__global__ void cells(float *grid, int width, int rows, int columns) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  for (int r = 0; r < rows; ++r)
    for (int c = 0; c < columns; ++c)
      grid[((y * width + x) * rows + r) * columns + c] = c; // default: non-interleaved-buffer: slice of 'grid'
}

// DRAM bounds a large problem once 'state' is interleaved, but not a small one.
__global__ void readOnlyScratch(float2 *state, float2 *rate, float *out, int n) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  float2 *s = state + t * n, *r = rate + t * n;
  for (int i = 0; i < n; ++i) s[i] = {1.f * i, 0}; // default: non-interleaved-buffer: the same edit serves 'rate'
  for (int i = 0; i < n; ++i) r[i] = {0.25f, 1.f * t};
  for (int pass = 0; pass < n; ++pass)
    for (int i = 0; i + 1 < n; ++i) s[i].x = r[i].x * s[i].x + r[i].y * s[i + 1].x;
  out[t] = s[0].x;
}

// 'dim' is 2 or 3 in most code that takes differences of rows, and large in the rest.
__global__ void distances(const float *points, const float *centre, float *out, int dim) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int d = 0; d < dim; ++d) {
    const float gap = points[t * dim + d] - centre[d]; // pedantic: non-interleaved-buffer: coordinates of a point
    sum += gap * gap;
  }
  out[t] = sum;
}

__global__ void variances(const float *features, const float *mean, float *out, int dim) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  const float own = mean[t];
  float sum = 0;
  for (int d = 0; d < dim; ++d) {
    const float gap = features[t * dim + d] - own; // default: non-interleaved-buffer: 'features'
    sum += gap * gap;
  }
  out[t] = sum;
}

__global__ void differences(const float *from, const float *to, float *out, int dim) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  for (int d = 0; d < dim; ++d) out[t * dim + d] = from[d] - to[d]; // default: non-interleaved-buffer: 'out'
}

// nvcc adds to the zeros in registers, so the PTX has no load of 'matrix'.
__global__ void clearedThenSummed(float *__restrict__ matrix, const float *__restrict__ in) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = 0; k < 16; ++k) matrix[t * 16 + k] = 0; // default: non-interleaved-buffer: 'matrix'
  matrix[t * 16 + 3] = in[t];
  matrix[t * 16 + 5] += in[t] * 2;
  matrix[t * 16 + 6] += in[t] * 3;
}
