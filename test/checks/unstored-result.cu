// RUN: %expect %s
#define T (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void chain(const float *in, int n) {
  float s = 0;
  for (int i = T; i < n; i += 256) s = s * s + in[i]; // default: unstored-result: the result in 's' is never stored
}

__device__ void add(float &sum, float x) { sum += x; }
__global__ void throughReference(const float *in, float *out, int n) {
  float sum = 0;
  for (int i = T; i < n; i += 256) add(sum, in[i]); // default: unstored-result: a use of its result is missing
  out[T] = 1;
}

__global__ void leftover(const float *in, float *out, int n) {
  float sum = 0, weight = n;
  for (int i = T; i < n; i += 256) {
    sum += in[i];
    weight *= 0.5f; // pedantic: unstored-result: unused
  }
  out[T] = sum;
}

__global__ void leftoverOfAnElement(const float *in, float *out, int n) {
  for (int i = T; i < n; i += gridDim.x * blockDim.x) {
    const float x = in[i];
    const float norm = sqrtf(x * x + 1); // pedantic: unstored-result: unused
    out[i] = x;
  }
}

__global__ void lostSumOfElements(const float *in, float *out, int n) {
  float sum = 0;
  for (int i = T; i < n; i += gridDim.x * blockDim.x) {
    sum += in[n + i]; // default: unstored-result: a loop's 1 load
    out[i] = in[i];
  }
}

__global__ void lostPass(const float *in, float *out, int n) {
  out[T] = 0;
  for (int i = T; i < n; i += gridDim.x * blockDim.x)
    const float twice = 2 * in[i]; // default: unstored-result: a loop's 1 load
}

__global__ void castToVoid(const float *in) {
  const float x = in[T]; // default: unstored-result: a cast to void does not keep it
  (void)x;
}

__global__ void emptyAsm(const float *in) {
  const float x = in[T]; // default: unstored-result: an empty 'asm' does not keep it
  asm volatile("" : : "f"(x));
}

__global__ void volatileLocal(const float *in) {
  volatile float sink = in[T]; // default: unstored-result: a volatile local does not keep it
}

__global__ void unreadShared(const float *in) {
  __shared__ float tile[256];
  tile[threadIdx.x] = in[T]; // default: unstored-result: nothing uses what is in shared 'tile'
}

template <bool Store> __global__ void switchedOff(const float *in, float *out, int n) {
  float sum = 0;
  for (int i = T; i < n; i += 256) sum += in[i]; // default: unstored-result: switched off at compile time
  if (Store) out[T] = sum;
}
template __global__ void switchedOff<false>(const float *, float *, int);

// A dispatch makes an instantiation whose stub stores nothing.
__device__ void add(float *to, float x) { atomicAdd(to, x); }
__device__ void add(short *, float) {}
template <typename Real> __global__ void dispatched(const float *in, Real *out, int n) {
  float sum = 0;
  for (int i = T; i < n; i += 256) sum += in[i]; // pedantic: unstored-result: other instantiations keep that work
  add(out + T, sum);
}
template __global__ void dispatched(const float *, float *, int);
template __global__ void dispatched(const float *, short *, int);

__global__ void betweenClocks(const float *in, long long *cycles, int n) {
  const long long start = clock64();
  float sum = 0;
  for (int i = T; i < n; i += 256) sum += in[i]; // default: unstored-result: between two clock reads
  cycles[T] = clock64() - start;
}

__global__ void timed(const float *in) {
  const float x = in[T]; // default: unstored-result: this launch is timed
}
void measure(const float *in, cudaEvent_t start, cudaEvent_t stop) {
  cudaEventRecord(start);
  timed<<<1, 256>>>(in);
  cudaEventRecord(stop);
}
