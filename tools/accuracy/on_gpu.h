// Runs a generated program before and after its edit, and prints a line:
// the seed, how many results differ, and how many times as fast it has become.

#include <cstdio>
#include <cstdlib>

using Run = void (*)(const float *, float *);

constexpr int Elements = 1 << 23;

__global__ void fill(float *In) {
  const unsigned I = blockIdx.x * blockDim.x + threadIdx.x;
  In[I] = I * 2654435761U >> 30;
}

__global__ void countOthers(const float *A, const float *B, int *Count) {
  const unsigned I = blockIdx.x * blockDim.x + threadIdx.x;
  if (A[I] != B[I])
    atomicAdd(Count, 1);
}

inline void require(cudaError_t Status) {
  if (Status != cudaSuccess) {
    std::fprintf(stderr, "%s\n", cudaGetErrorString(Status));
    std::exit(1);
  }
}

/// Of the second run, as the first loads the kernel.
inline float milliseconds(Run Program, const float *In, float *Out) {
  cudaEvent_t Start, Stop;
  require(cudaEventCreate(&Start));
  require(cudaEventCreate(&Stop));
  for (int Round = 0; Round < 2; ++Round) {
    require(cudaMemset(Out, 0, Elements * sizeof(float)));
    require(cudaEventRecord(Start));
    Program(In, Out);
    require(cudaGetLastError());
    require(cudaEventRecord(Stop));
  }
  require(cudaEventSynchronize(Stop));
  float Time = 0;
  require(cudaEventElapsedTime(&Time, Start, Stop));
  return Time;
}

inline void compare(int Seed, Run Before, Run After) {
  float *In, *Old, *New;
  int *Others;
  for (float **Buffer : {&In, &Old, &New})
    require(cudaMalloc(Buffer, Elements * sizeof(float)));
  require(cudaMallocHost(&Others, sizeof(int)));
  *Others = 0;
  fill<<<Elements / 256, 256>>>(In);
  const float Gain =
      milliseconds(Before, In, Old) / milliseconds(After, In, New);
  countOthers<<<Elements / 256, 256>>>(Old, New, Others);
  require(cudaDeviceSynchronize());
  std::printf("%d %d %.2f\n", Seed, *Others, Gain);
  for (float *Buffer : {In, Old, New})
    require(cudaFree(Buffer));
}
