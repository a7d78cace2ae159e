// Checks and times the forms of generated pairs. time_pairs.py includes it
// after `Buffers`.

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

constexpr size_t MaxElements = size_t{1} << 27;

struct Form {
  const char *Name;
  void (*Launch)(const Buffers &, int Threads, int N);
};

inline void check(cudaError_t Code) {
  if (Code != cudaSuccess) {
    std::fprintf(stderr, "%s\n", cudaGetErrorString(Code));
    std::exit(1);
  }
}

/// Floats get values in [0, 1), and integers values below 2^24.
template <class T> __global__ void scramble(T *Data, size_t Count, T Scale) {
  const size_t I = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  unsigned X = (I + 1) * 2654435761U;
  X = (X ^ X >> 15) * 2246822519U;
  X ^= X >> 13;
  if (I < Count)
    Data[I] = static_cast<T>(X >> 8) * Scale;
}

__global__ void addUp(const float *Data, size_t Count, double *Total) {
  double Sum = 0;
  for (size_t I = blockIdx.x * blockDim.x + threadIdx.x; I < Count;
       I += gridDim.x * blockDim.x)
    Sum += Data[I];
  atomicAdd(Total, Sum);
}

class Timer {
public:
  Timer() {
    for (float **Buffer : {&M.in, &M.data, &M.side, &M.sink, &M.out}) {
      check(cudaMalloc(Buffer, MaxElements * sizeof(float)));
      fill(*Buffer, MaxElements);
    }
    check(cudaMalloc(&M.keys, MaxElements * sizeof(int)));
    scramble<<<MaxElements / 256, 256>>>(M.keys, MaxElements, 1);
    check(cudaMalloc(&Total, sizeof(double)));
    for (cudaEvent_t &Mark : Marks)
      check(cudaEventCreate(&Mark));
  }

  /// Prints each form's microseconds, and the sum of all that it wrote.
  void run(int Seed, int Threads, int N, size_t Share,
           const std::vector<Form> &Forms) {
    for (const Form &F : Forms) {
      fill(M.data, Threads * Share);
      check(cudaMemset(M.out, 0, Threads * sizeof(float)));
      F.Launch(M, Threads, N);
      const double Sum = sum(M.out, Threads) + sum(M.data, Threads * Share);
      std::printf("%d %s %.4g %g\n", Seed, F.Name, time(F, Threads, N), Sum);
    }
  }

private:
  static constexpr int Rounds = 9;

  static void fill(float *Data, size_t Count) {
    scramble<<<(Count + 255) / 256, 256>>>(Data, Count, 0x1p-24F);
  }

  double sum(const float *Data, size_t Count) {
    double Result = 0;
    check(cudaMemset(Total, 0, sizeof(double)));
    addUp<<<256, 256>>>(Data, Count, Total);
    check(cudaMemcpy(&Result, Total, sizeof(double), cudaMemcpyDeviceToHost));
    return Result;
  }

  double time(const Form &F, int Threads, int N) {
    // The launches queue behind this, so the host's own pace is not timed.
    fill(M.sink, MaxElements);
    for (cudaEvent_t Mark : Marks) {
      F.Launch(M, Threads, N);
      check(cudaEventRecord(Mark));
    }
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
    float Times[Rounds];
    for (int I = 0; I < Rounds; ++I)
      check(cudaEventElapsedTime(&Times[I], Marks[I], Marks[I + 1]));
    std::sort(Times, Times + Rounds);
    return Times[Rounds / 2] * 1000;
  }

  Buffers M = {};
  double *Total = nullptr;
  cudaEvent_t Marks[Rounds + 1] = {};
};
