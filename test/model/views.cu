// RUN: %expect %s
#define T (blockIdx.x * blockDim.x + threadIdx.x)

template <int N> struct Accessor {
  __device__ decltype(auto) operator[](int i) const {
    if constexpr (N == 1) return data_[strides_[0] * i];
    else return Accessor<N - 1>{data_ + strides_[0] * i, strides_ + 1};
  }
  float *data_;
  const long *strides_;
};
template <int N> class Packed {
  float *data_;
  long sizes_[N], strides_[N];

public:
  __device__ decltype(auto) operator[](int i) const { return Accessor<N>{data_, strides_}[i]; }
  __device__ long size(int d) const { return sizes_[d]; }
};

__global__ void rows(Packed<3> x) {
  for (int c = 0; c < x.size(2); ++c) x[blockIdx.y][T][c] = 0; // default: non-interleaved-buffer: stride, 'x.strides_[2]', is assumed to be 1
}
__global__ void firstOfRow(Packed<2> x) { x[T][0] = 0; } // default: strided-access: a column of 'x',
__global__ void swapped(Packed<2> x) { x[T][blockIdx.y * blockDim.y + threadIdx.y] = 0; } // default: strided-access: swapped
__global__ void alongRows(Packed<2> x, Packed<1> y) {
  for (int r = 0; r < x.size(0); ++r) x[r][T] = x[0][T] + y[T];
}

__global__ void gates(Packed<3> g, Packed<2> out) { out[blockIdx.y][T] = g[blockIdx.y][0][T] * g[blockIdx.y][1][T]; }

struct Tables { float *at[4][16]; int which[320]; };
__global__ void manyTensors(Tables all, int n) {
  float *x = all.at[1][all.which[blockIdx.y]];
  for (int c = 0; c < n; ++c) x[T * n + c] = 0; // default: non-interleaved-buffer
}

struct Matrix {
  float *at;
  int rowStride, colStride;
  __device__ float &operator()(int r, int c) const { return at[r * rowStride + c * colStride]; }
};
#define SUM_ROWS for (int c = 0; c < n; ++c) m(T, c) = 0;
__global__ void anyMatrix(Matrix m, int n) { SUM_ROWS } // default: non-interleaved-buffer: slice of 'm',
__global__ void columnMajor(Matrix m, int n) { SUM_ROWS }
__global__ void saysSo(Matrix m, int n) {
  if (m.rowStride == 1) SUM_ROWS
}
struct Image { float *at; int strideX, strideY; };
__global__ void alongX(Image m, int n) {
  for (int y = 0; y < n; ++y) m.at[T * m.strideX + y * m.strideY] = 0; // pedantic: non-interleaved-buffer: the name of its stride
}
struct Box { float *p; long jstride, kstride; int lo[3]; };
__global__ void alongJ(Box b, int i) { b.p[i - b.lo[0] + (T - b.lo[1]) * b.jstride + blockIdx.y * b.kstride] = 0; } // default: strided-access

struct Tensor { long stride(int) const; };
struct Vector { float *at; long stride; };
__global__ void oneAxis(float *x, long s, float *y, int incy, Vector z) {
  float sum = y[T * incy]; // pedantic: strided-access: the name of its stride
  sum += z.at[T * z.stride]; // pedantic: strided-access: the name of its stride
  x[T * s] = sum;
}
__global__ void twoAxes(float *x, long a, long b, int n) {
  for (int c = 0; c < n; ++c) x[T * a + c * b] = 0; // default: non-interleaved-buffer
}
__global__ void firstColumn(float *x, int width) { x[T * width] = 0; } // default: strided-access
void run(float *p, const Tensor &t, Vector z, int n) {
  columnMajor<<<n, 256>>>({p, 1, n}, n);
  oneAxis<<<n, 256>>>(p, t.stride(0), p, n, z);
  twoAxes<<<n, 256>>>(p, t.stride(-2), t.stride(-1), n);
}
