// RUN: %expect %s
__global__ void bump(int *cell) { cell[threadIdx.x] += 1; }

void neverUsed(int *cell, cudaStream_t stream) {
  bump<<<1, 32>>>(cell); // default: wrong-stream: this launch goes to the default stream, and not to 'stream'
}

void waitsForTheOther(int *cell, cudaStream_t stream) {
  cudaMemset(cell, 0, 4); // default: wrong-stream: this call
  bump<<<1, 32, 0, stream>>>(cell);
  cudaStreamSynchronize(stream);
}

struct Counter {
  cudaStream_t queue;
  void restart(int *cell) {
    cudaMemsetAsync(cell, 0, 4); // default: wrong-stream: the stream that has its buffer
    bump<<<1, 32, 0, queue>>>(cell);
  }
  void overlap(int *cell, int *other) {
    bump<<<1, 32, 0, queue>>>(cell);
    bump<<<1, 32>>>(other);
  }
};

void onlyWithoutOne(int *cell, cudaStream_t stream) {
  if (stream) bump<<<1, 32, 0, stream>>>(cell);
  else bump<<<1, 32>>>(cell);
}

static void finish(cudaStream_t stream) { cudaStreamSynchronize(stream); }
void waitsFirst(int *cell, cudaStream_t stream) {
  finish(stream);
  bump<<<1, 32>>>(cell);
}

void throughAnEvent(int *cell, cudaStream_t stream, cudaEvent_t done) {
  cudaEventRecord(done, stream);
  cudaStreamWaitEvent(0, done);
  bump<<<1, 32>>>(cell);
}

static void givenABlockingOne(int *cell, cudaStream_t stream) { bump<<<1, 32>>>(cell); }
void blocking(int *cell) {
  cudaStream_t own;
  cudaStreamCreate(&own);
  bump<<<1, 32, 0, own>>>(cell);
  bump<<<1, 32>>>(cell);
  givenABlockingOne(cell, own);
  givenABlockingOne(cell, 0);
}
