// RUN: %expect %s
#define T threadIdx.x

__global__ void readTooEarly(int *out) {
  __shared__ int line[128];
  line[T] = out[T];
  out[T] = line[127 - T]; // default: shared-race: thread 0 reads element 127 of 'line' here, while thread 127 may still write it
}

__device__ int total(int x, int *partial) {
  if (T % 32 == 0) partial[T / 32] = x;
  __syncthreads();
  return partial[0] + partial[1];
}
__global__ void calledTwice(int *out) {
  __shared__ int partial[4];
  const int first = total(out[T], partial);
  out[T] = total(first + T, partial); // default: shared-race: while thread 32 may still read it
}

__global__ void nextTrip(int *out, int n) {
  __shared__ int tile[8][16];
  int sum = out[0];
  for (int i = 0; i < n; ++i) {
    tile[threadIdx.y][T] = sum + i; // default: shared-race: a trip earlier
    __syncthreads();
    sum += tile[7 - threadIdx.y][T];
  }
  out[threadIdx.y * 16 + T] = sum;
}

__global__ void afterTheLoop(int *out, int n) {
  __shared__ int line[128];
  int sum = out[T];
  for (int i = 0; i < n; ++i) {
    __syncthreads();
    line[T] = sum;
    __syncthreads();
    sum += line[127 - T];
  }
  line[T] = sum; // default: shared-race
  __syncthreads();
  out[T] = line[0];
}

__global__ void onlyTheWarpWaits(int *out) {
  __shared__ int line[128];
  line[T] = out[T];
  __syncwarp();
  out[T] = line[(T + 1) % 128]; // default: shared-race: thread 31 reads element 32
}

__global__ void plainSum(int *out) {
  __shared__ int sum;
  if (T == 0) sum = 0;
  __syncthreads();
  sum += out[T]; // default: shared-race: use an atomic
  __syncthreads();
  out[T] = sum;
}

__global__ void clearedLate(int *out) {
  __shared__ int bins[128];
  bins[T] = 0;
  atomicAdd(&bins[out[T] & 127], 1); // default: shared-race: an index that is loaded from memory can be zero
  __syncthreads();
  out[T] = bins[T];
}

__global__ void inTheOtherArm(int *out, int mode) {
  __shared__ int line[128];
  line[T] = out[T];
  if (mode) {
    __syncthreads();
    out[T] = line[127 - T];
  } else {
    out[T] = line[T ^ 64]; // default: shared-race
  }
}

__global__ void afterAnUnknownOffset(int *out, int offset) {
  extern __shared__ int pool[];
  int *line = pool + offset;
  line[T] = out[T];
  out[T] = line[T ^ 64]; // default: shared-race: an element of 'pool'
}

__global__ void butterfly(int *out, unsigned level) {
  __shared__ int line[128];
  line[T] = out[T];
  for (unsigned gap = level / 2; gap > 0; gap /= 2) {
    const int other = line[T ^ gap]; // default: shared-race
    __syncthreads();
    line[T] += other;
    __syncthreads();
  }
  out[T] = line[T];
}

template <typename Word> __device__ void lastWarp(Word *part) {
  part[T] += part[T + 32];
  part[T] += part[T + 16]; // default: shared-race: need not run in step
  part[T] += part[T + 8];
}
__global__ void inStep(int *out) {
  __shared__ int part[128];
  part[T] = out[T];
  __syncthreads();
  if (T < 32) lastWarp(part);
  out[T] = part[T];
}
__global__ void throughVolatile(int *out) {
  volatile __shared__ int part[128];
  part[T] = out[T];
  __syncthreads();
  if (T < 32) {
    part[T] += part[T + 32];
    part[T] += part[T + 16]; // pedantic: shared-race
  }
  out[T] = part[T];
}

// Nothing launches it, but blocks of 64 and of 256 threads both show this.
__global__ void anyBlock(int *out) {
  __shared__ int first;
  if (T == 0) first = *out;
  out[T] = first; // default: shared-race: no launch shows the size
}

// A barrier between the two stores would leave every thread subtracting.
__global__ void allUpdate(int *out, int n) {
  __shared__ int offset[2];
  offset[0] = n;
  offset[1] = 2 * n;
  offset[0] = out[0] - offset[0]; // default: shared-race: let one do it before a barrier
  offset[1] = out[1] - offset[1];
  __syncthreads();
  out[T + 2] = offset[T % 2];
  __syncthreads();
  offset[1] *= 3; // default: shared-race
  __syncthreads();
  out[T + 200] = offset[1];
}

void launch(int *out, int n) {
  allUpdate<<<1, 128>>>(out, n);
  readTooEarly<<<1, 128>>>(out);
  calledTwice<<<1, 128>>>(out);
  nextTrip<<<1, dim3(16, 8)>>>(out, n);
  afterTheLoop<<<1, 128>>>(out, n);
  onlyTheWarpWaits<<<1, 128>>>(out);
  plainSum<<<1, 128>>>(out);
  clearedLate<<<1, 128>>>(out);
  inTheOtherArm<<<1, 128>>>(out, n);
  afterAnUnknownOffset<<<1, 128, n>>>(out, n);
  butterfly<<<1, 128>>>(out, n);
  inStep<<<1, 128>>>(out);
  throughVolatile<<<1, 128>>>(out);
}
