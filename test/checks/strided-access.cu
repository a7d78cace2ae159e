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
  out[T] = in[2 * T]; // default: strided-access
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
  m[T * n + n - 1] = 0; // pedantic: strided-access: assumes a matrix of 4096 rows
}

__global__ void exchangeWouldMoveTheStride(const float *in, float *out, int n) {
  const int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
  out[x * n + y] = in[y * n + x]; // default: strided-access: transpose through a __shared__ tile
}

__global__ void oddWidth(const float4 *in, float4 *out) {
  memcpy(&out[T * 4], &in[T], 12); // default: strided-access
}
