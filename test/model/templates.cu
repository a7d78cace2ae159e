// RUN: %expect %s
#define T (blockIdx.x * blockDim.x + threadIdx.x)

template <class Real, class Index> __global__ void unused(Real *x, Index n) {
  for (Index i = 0; i < n; ++i) x[T * n + i] = 0; // default: non-interleaved-buffer: tried as 'unused<float, int>'
}
template <class Key, int BlockSize, bool Wide = true> __global__ void onlyIntegers(Key *x, int n) {
  for (int i = 0; i < n; ++i) x[(blockIdx.x * BlockSize + threadIdx.x) * n + i] <<= Wide; // default: non-interleaved-buffer: 'onlyIntegers<int, 256
}
template <int Tile> __global__ void onlyUnderOneGuess(float *x) {
  __shared__ float tile[64][Tile + 15];
  tile[threadIdx.x][0] = x[T];
  __syncthreads();
  x[T] = tile[0][threadIdx.x];
}
template <class Operation> __global__ void nothingFits(float *x, int n) { x[T * n] = Operation::apply(1); }

template <int Stride> __global__ void some(float *x) {
  x[T * Stride] = 0; // default: strided-access: 'some<32>'; 2 of the 3 instantiations
}
template __global__ void some<1>(float *);
template __global__ void some<16>(float *);
template __global__ void some<32>(float *);

template <class E, int N> struct Pack { E v[N]; };
template <class E, int N> __global__ void packs(Pack<E, N> *x) { x[threadIdx.x] = x[0]; } // default: non-interleaved-buffer: 'packs<float, 16>'
