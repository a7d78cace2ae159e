// Runs racy.py's kernels on a GPU, or on the CPU with every access logged. No
// branch of theirs depends on shared memory, so there the threads take turns.

#ifdef __CUDACC__

#define SHARED(name, words) __shared__ int name[words]
#define HALVES(array) ((short *)(array))
#define LAUNCH(seed, x, y, ...) k_##seed<<<1, dim3(x, y)>>>(__VA_ARGS__)

inline int *allocate(int Words) {
  int *Out = nullptr;
  cudaMalloc(&Out, Words * sizeof(int));
  return Out;
}
inline int finish() { return cudaDeviceSynchronize(); }

#else

#include <algorithm>
#include <cstdio>
#include <map>
#include <vector>

#define __global__
#define SHARED(name, words) const Array<4> name{#name[0] << 16}
#define HALVES(array)                                                          \
  Array<2> { (array).Start }
#define LAUNCH(seed, x, y, ...) run(seed, x, y, [&] { k_##seed(__VA_ARGS__); })

using std::min;
inline struct {
  unsigned x, y;
} threadIdx, blockDim;

enum Kind { Read, Write, Atomic };
inline struct Use {
  int Thread, Barriers, WarpBarriers;
  Kind Does;
} Now;
/// By byte and by the barriers passed.
inline std::map<std::pair<int, int>, std::vector<Use>> Log;

struct Word {
  int Start, Bytes;
  int touch(Kind Does) const {
    Now.Does = Does;
    for (int Byte = Start; Byte < Start + Bytes; Byte += 2)
      Log[{Byte, Now.Barriers}].push_back(Now);
    return 0;
  }
  operator int() const { return touch(Read); }
  int operator=(int) const { return touch(Write); }
  int operator+=(int) const { return touch(Write); }
  Word operator&() const { return {Start, Bytes}; }
};

template <int Bytes> struct Array {
  int Start;
  Word operator[](int Index) const { return {Start + Index * Bytes, Bytes}; }
};

inline void atomicAdd(Word To, int) { To.touch(Atomic); }
inline void __syncwarp() { ++Now.WarpBarriers; }
inline void __syncthreads() { ++Now.Barriers; }
inline int __syncthreads_or(int) { return ++Now.Barriers; }

inline bool race(const Use &A, const Use &B) {
  return A.Thread != B.Thread && (A.Does != B.Does || A.Does == Write) &&
         (A.Thread / 32 != B.Thread / 32 || A.WarpBarriers == B.WarpBarriers);
}

/// Prints the seed if two threads race.
template <typename F> void run(int Seed, unsigned X, unsigned Y, F Kernel) {
  Log.clear();
  blockDim = {X, Y};
  for (unsigned T = 0; T < X * Y; ++T) {
    threadIdx = {T % X, T / X};
    Now = {static_cast<int>(T)};
    Kernel();
  }
  for (const auto &[Place, Uses] : Log)
    if (std::find_first_of(Uses.begin(), Uses.end(), Uses.begin(), Uses.end(),
                           race) != Uses.end()) {
      std::printf("%d\n", Seed);
      return;
    }
}

inline int *allocate(int Words) { return new int[Words](); }
inline int finish() { return 0; }

#endif
