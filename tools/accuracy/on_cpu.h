// Lets generated kernels compile both with nvcc, and as C++ that runs one
// block.

#pragma once

#include <cmath>
#include <cstdio>
#include <ctime>

#define X threadIdx.x
#define Y threadIdx.y
#define ME (threadIdx.y * 32 + threadIdx.x)
// The command of another build replaces these.
#ifndef OPEN_ROOM
#define OPEN_ROOM 1024
#endif
#ifndef OPEN_STEP
#define OPEN_STEP 2
#endif

inline float Inputs[8192], Outputs[4096];
inline double WideOutputs[1024], Tolerance;

/// For results that were computed in a \p Real. Only a float's may move.
template <class Real> double *wide() {
  Tolerance = sizeof(Real) == sizeof(float) ? 1e-4 : 0;
  return WideOutputs;
}

inline void show(int Seed, void (*Run)(float *, float *, int)) {
  for (int I = 0; I < 8192; ++I) {
    Inputs[I] = I * 7 % 61;
    WideOutputs[I % 1024] = Outputs[I % 4096] = Tolerance = 0;
  }
  Run(Inputs, Outputs, 3);
  double Sum = 0;
  for (int I = 0; I < 4096; ++I)
    Sum += (I + 1.0) * (Outputs[I] + WideOutputs[I % 1024]);
  printf("%d %a %a\n", Seed, Sum, Tolerance);
}

#ifdef __CUDACC__
#define LAUNCH(Kernel, ...) Kernel<<<1, dim3(32, 32)>>>(__VA_ARGS__)
#else
#include <functional>
#include <ucontext.h>

#define __global__
#define __device__
#define __host__
#define __grid_constant__
#define __shared__ static
#define LAUNCH(Kernel, ...) Block.run([&] { Kernel(__VA_ARGS__); })
#define WARPLINT_KEEP_CUH
namespace warplint {
template <class T> void keep(const T &) {}
} // namespace warplint
inline void cudaDeviceSynchronize() {}

inline struct {
  unsigned x, y;
} threadIdx;

/// Each thread has a stack of its own, and runs until its next barrier.
inline struct Threads {
  static constexpr unsigned Count = 1024;
  ucontext_t Host, Saved[Count];
  char Stacks[Count][16384];
  std::function<void()> Kernel;
  unsigned Running;

  void run(std::function<void()> Launched);
} Block;

inline void __syncthreads() { swapcontext(&Block.Saved[ME], &Block.Host); }

inline void Threads::run(std::function<void()> Launched) {
  Kernel = Launched;
  Running = Count;
  for (unsigned T = 0; T < Count; ++T) {
    getcontext(&Saved[T]);
    Saved[T].uc_stack = {Stacks[T], 0, sizeof(Stacks[T])};
    makecontext(
        &Saved[T],
        [] {
          Block.Kernel();
          for (--Block.Running;;)
            __syncthreads();
        },
        0);
  }
  for (unsigned T = 0; Running; T = (T + 1) % Count) {
    threadIdx = {T % 32, T / 32};
    swapcontext(&Host, &Saved[T]);
  }
}
#endif
