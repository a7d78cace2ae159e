// RUN: %expect %s

#define T (blockIdx.x * blockDim.x + threadIdx.x)

#define CHECK(call) do { if ((call) != cudaSuccess) return; } while (0)

__global__ void step(float *x, float *scratch) { x[T] += scratch[T] = x[T]; }
__global__ void scale(float *row) { row[T] *= 2; }
__global__ void copy(const float *from, float *to) { to[T] = from[T]; }
__global__ void byIndex(float *m, int row) { m[row * 256 + T] *= 2; }
__global__ void fromAbove(float *m, int row) { m[row * 256 + T] += m[(row - 1) * 256 + T]; }
__global__ void addTo(float *sums, const float *m, int row) { sums[T] += m[row * 256 + T]; }
void solve(float *);

void allocates(float *x, int n, int steps) {
  for (int s = 0; s < steps; ++s) {
    float *scratch;
    const size_t bytes = n * sizeof(float);
    CHECK(cudaMalloc((void **)&scratch, bytes)); // default: host-loop-overhead: device memory 'scratch'
    step<<<n / 256, 256>>>(x, scratch);
    CHECK(cudaFree(scratch));
  }
}

void advance(float *x, int n, int time) {
  float *scratch;
  cudaMalloc(&scratch, n * 4); // default: host-loop-overhead: a loop calls the function here
  step<<<n / 256, 256>>>(x + time, scratch);
  cudaFree(scratch);
}
void throughHelper(float *x, int n) {
  for (int time = 0; time < 1000; ++time) advance(x, n, time);
}

void streams(float *x, bool *done) {
  while (!*done) {
    cudaStream_t stream;
    cudaStreamCreate(&stream); // default: host-loop-overhead: stream 'stream'
    scale<<<1, 256, 0, stream>>>(x);
    cudaStreamDestroy(stream);
  }
}

void amidUnknownWork(int n) {
  for (int s = 0; s < 100; ++s) {
    float *scratch;
    cudaMalloc(&scratch, n); // pedantic: host-loop-overhead: other work is not known
    solve(scratch);
    cudaFree(scratch);
  }
}

void copies(float *device, float *host, int n) {
  for (int i = 0; i < n; ++i)
    cudaMemcpy(&host[i], device + i, sizeof(float), cudaMemcpyDeviceToHost); // default: host-loop-overhead: one element at a time
}

void rows(float *m, int n) {
  for (int row = 0; row < n; ++row) scale<<<1, 256>>>(m + row * 256); // default: host-loop-overhead: for up to 65,535 at once
  for (int row = 0; row < n; ++row) byIndex<<<1, 256>>>(m, row); // default: host-loop-overhead: a small launch
}

void longLived(float **buffers, cudaStream_t *streams, int n) {
  for (int i = 0; i < n; ++i) {
    cudaMalloc(&buffers[i], 4096);
    cudaStreamCreate(&streams[i]);
  }
  for (int i = 0; i < n; ++i) cudaFree(buffers[i]);
}

void sizesAndDevices(float *x, int n) {
  for (int size = 256; size < n; size *= 2) {
    float *scratch;
    const int bytes = size * 4;
    cudaMalloc(&scratch, bytes);
    step<<<size / 256, 256>>>(x, scratch);
    cudaFree(scratch);
  }
  for (int device = 0; device < n; ++device) {
    float *scratch;
    cudaSetDevice(device);
    cudaMalloc(&scratch, 1024);
    step<<<1, 256>>>(x, scratch);
    cudaFree(scratch);
  }
  for (int twice = 0; twice < 2; ++twice) {
    float *scratch;
    cudaMalloc(&scratch, 1024);
    step<<<1, 256>>>(x, scratch);
    cudaFree(scratch);
  }
}

void converges(float *x, int n) {
  float error = 1;
  for (int i = 0; i < n && error > 0.01f; ++i) {
    scale<<<1, 256>>>(x);
    cudaMemcpy(&error, x, sizeof(float), cudaMemcpyDeviceToHost);
  }
}

void dependentSteps(float *m, float *sums, float **sides, cudaStream_t *streams, int n) {
  for (int row = 1; row < n; ++row) fromAbove<<<1, 256>>>(m, row); // NOLINT(cuda-wrong-stream)
  for (int row = 0; row < n; ++row) addTo<<<1, 256>>>(sums, m, row);
  for (int row = 1; row < n; ++row) copy<<<1, 256>>>(m + (row - 1) * 256, m + row * 256);
  for (int i = 0; i < n; ++i) copy<<<1, 256>>>(sides[i % 2], sides[1 - i % 2]);
  for (int i = 0; i < n; ++i) copy<<<1, 256>>>(sides[i], sides[i + 1]);
  for (int row = 0; row < n; ++row) scale<<<1, 256, 0, streams[row]>>>(m + row * 256);
  for (int row = 0; row < n; ++row) scale<<<65536, 256>>>(m + row * 16777216L);
}
