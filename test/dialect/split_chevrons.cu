// RUN: %expect %s
// Some formatters split a launch's chevrons, and nvcc does not mind.
template <int N> __global__ void tally(const int *keys, int *out) {
  int bins[N] = {}; // default: local-array: 128 bytes
  for (int i = 0; i < 999; ++i) ++bins[keys[i * blockDim.x + threadIdx.x] % N];
  out[threadIdx.x] = bins[keys[0] % N];
}

// Harmless only in the shape that it is launched with.
__global__ void oneLane(float *x, int pitch) { x[threadIdx.x * pitch + threadIdx.y] = 0; }

template <class T> struct Box {};
template <class T> int operator<<(Box<T>, T);

void run(int *keys, float *x, int n) {
  tally<32> << <(n >> 8), 256 >> > (keys, keys);
  oneLane<<<1, dim3(1, 256)>> >(x, n);
  operator<< <Box<Box<int>> >({}, {});
}
