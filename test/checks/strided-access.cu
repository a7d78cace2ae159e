// RUN: %expect %s
#define T (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void swapped(float *image, int width) {
  const int row = T, column = blockIdx.y * blockDim.y + threadIdx.y;
  image[row * width + column] = 0; // default: strided-access: x and y are swapped
}

__global__ void column(const float *matrix, float *out, int width, int k) {
  out[T] = matrix[T * width + k]; // default: strided-access: walk down a column
}

struct Body { float mass, rest[15]; };
__global__ void field(const Body *bodies, float *out) {
  out[T] = bodies[T].mass; // default: strided-access: 4 bytes of a 64-byte record
}

__global__ void everySecond(const float *in, float *out) {
  out[T] = in[2 * T]; // pedantic: strided-access
}

__global__ void rightWayRound(float *image, int width) {
  image[(blockIdx.y * blockDim.y + threadIdx.y) * width + T] = 0;
}

__global__ void gather(const int *order, const float *in, float *out, int width) {
  out[T] = in[order[T] * width];
}

__global__ void flatToTile(float *image, int width) {
  image[(threadIdx.x >> 5) * width + (threadIdx.x & 31)] = 0;
}

__global__ void permutedInSector(float *out) { out[T ^ 7] = 0; }

__global__ void firstLaneOnly(float *out, int width) {
  if (threadIdx.x % 32 == 0) out[T * width] = 0;
}

__global__ void strideOfOne(float *out, int stride) { out[T * stride] = 0; }
__global__ void tallBlock(float *image, int width) {
  image[threadIdx.x * width + threadIdx.y] = 0;
}
void launch(float *out) {
  strideOfOne<<<1, 256>>>(out, 1);
  tallBlock<<<1, dim3(1, 256)>>>(out, 256);
}

__global__ void anyStrideMayBeOne(float *out, int sx, int sy) {
  out[threadIdx.x * sx + threadIdx.y * sy] = 0;
}

struct Long { float score, rest[127]; };
struct Point { float x, y, z; };
__global__ void longRecord(Long *marks) { marks[T].score = 0; } // default: strided-access: 4 bytes of a 512-byte record
__global__ void pitch(const float *in, float *out) { out[T] = in[T * 16]; } // default: strided-access: 4 bytes of every 64
__global__ void fieldWritten(Point *points) { points[T].z = 0; } // default: strided-access
__global__ void fieldRead(const Point *points, float *out) { out[T] = points[T].z; } // default: strided-access
__global__ void declaredRows(float (*m)[48]) { m[T][5] = 0; } // default: strided-access: walk down a column

__global__ void border(float *m, int n) {
  m[T * n + n - 1] = 0; // pedantic: strided-access: assumes a grid of 4,096 threads
}

__global__ void exchangeWouldMoveTheStride(const float *in, float *out, int n) {
  const int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
  out[x * n + y] = in[y * n + x]; // default: strided-access: transpose through a __shared__ tile
}

__global__ void oddWidth(const float4 *in, float4 *out) {
  memcpy(&out[T * 4], &in[0], 12); // default: strided-access
}

__global__ void channelsLast(const float *in, float *out, int deep, int tall, int wide, int images) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int x = i % wide, y = i / wide % tall, c = i / wide / tall % deep, n = i / wide / tall / deep;
  if (n < images) out[((n * tall + y) * wide + x) * deep + c] = in[i]; // default: strided-access: reorders the axes of 'out'
}

__global__ void diagonal(const float *m, float *out, int n) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  out[t] = m[t * n + t]; // pedantic: strided-access: along the diagonal of 'm'
}

__global__ void longGrid(float *m) {
  const long row = blockIdx.x * 16 + threadIdx.x, column = blockIdx.y * 16 + threadIdx.y;
  m[row * 64 + column] = 1; // default: strided-access: leave the grid as it is
}
void launchLong(float *m) { longGrid<<<dim3(100000, 4), dim3(16, 16)>>>(m); }

__global__ void callersField(float *out) {
  out[(blockIdx.x * blockDim.x + threadIdx.x) * 8] = 1; // pedantic: strided-access: the buffer is the caller's
}
extern "C" void fillField(float *out, int blocks) { callersField<<<blocks, 256>>>(out); }

template <int Step> __global__ void dispatched(float *out) {
  out[(blockIdx.x * blockDim.x + threadIdx.x) * Step] = 1; // pedantic: strided-access: no call reaches
}
template <int Step> void launchStep(float *out, int n) { dispatched<Step><<<n, 256>>>(out); }
void dispatch(float *out, int n) {
  const int step = min(n, 1);
  switch (step) {
  case 16: launchStep<16>(out, n); break;
  default: launchStep<1>(out, n);
  }
}

__global__ void lanesAlongY(const float *in, float *out, int columns) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  float own = in[row * columns + threadIdx.y]; // pedantic: strided-access: its shuffles or votes suggest
  for (int step = 16; step; step /= 2) own += __shfl_xor_sync(~0u, own, step);
  out[row] = own;
}
