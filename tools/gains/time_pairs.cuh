// Checks and times the forms of generated pairs. time_pairs.py includes it
// after `Buffers`.

#include "gpu/Timer.cuh"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <vector>

constexpr size_t MaxElements = size_t{1} << 27;

struct Form {
  const char *Name;
  void (*Launch)(const Buffers &, int Threads, int N);
};

inline void check(cudaError_t Code) {
  warplint::validate::check(Code, "preparing a pair");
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
    fill(M.sink, MaxElements);
    // One form repeats, as in a program's loop, so it finds its own data in L2.
    F.Launch(M, Threads, N);
    std::vector<double> Times = warplint::validate::timeLaunches(
        Rounds, [&](size_t) { F.Launch(M, Threads, N); });
    std::sort(Times.begin(), Times.end());
    return Times[Rounds / 2] * 1000;
  }

  Buffers M = {};
  double *Total = nullptr;
};
