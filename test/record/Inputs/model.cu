// launches.json is what `warplint record -- ./model 8 4000000 1` wrote for this.
#include <cstdio>
#include <cstdlib>

__global__ void rowSums(const float *x, float *sums, int columns) {
  __shared__ float partial[256];
  float sum = 0;
  for (int c = threadIdx.x; c < columns; c += blockDim.x)
    sum += x[(size_t)blockIdx.x * columns + c];
  partial[threadIdx.x] = sum;
  for (int half = 128; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
  }
  if (threadIdx.x == 0) sums[blockIdx.x] = partial[0];
}

template <typename T> __global__ void brighten(T *pixels, int count, int channels) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int c = 0; i < count && c < channels; ++c) pixels[i * channels + c] += 1;
}

__global__ void slices(float *x, int count, int length) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = 0; i < count && k < length; ++k) x[i * length + k] *= 0.5f;
}

__global__ void clear(float *x, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) x[i] = 0;
}

__global__ void unused(float *x, int length) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = 0; k < length; ++k) x[i * length + k] += 2;
}

int main(int argc, char **argv) {
  const int rows = atoi(argv[1]), columns = atoi(argv[2]), channels = atoi(argv[3]);
  const int all = rows * columns, length = columns / 62500;
  float *x, *sums;
  cudaMalloc(&x, 4L * all), cudaMalloc(&sums, 4 * rows);
  for (int step = 0; step < 10; ++step) {
    clear<<<(all + 255) / 256, 256>>>(x, all);
    brighten<<<(all / channels + 255) / 256, 256>>>(x, all / channels, channels);
    slices<<<(all / length + 255) / 256, 256>>>(x, all / length, length);
    rowSums<<<rows, 256>>>(x, sums, columns);
  }
  if (argc > 4) {
    brighten<<<all / 512, 256>>>((double *)x, all / 2, channels);
    unused<<<rows, 256>>>(x, columns);
  }
  puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
