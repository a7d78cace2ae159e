#include "target/Gpu.h"
#include "llvm/ADT/STLExtras.h"
#include <vector>

namespace warplint {

namespace {

constexpr int64_t KiB = 1024;

/// The clock, sizes and bandwidth of a model, and its results for each clock
/// and multiprocessor. The rates and limits are from the CUDA C++ Programming
/// and Best Practices Guides and cuda_occupancy.h; the rest is what such
/// devices report. The conversions of 8.7 and from 10.0 on are inferred.
struct DataSheet {
  const char *Name;
  unsigned Architecture;
  int64_t Multiprocessors;
  double GigaHertz, GigabytesPerSecond;
  int64_t L2KiB, Threads, L1KiB, SharedKiB;
  double Issue, Fp32, Fp64, Conversions, Special;
  int64_t Blocks;
};

// clang-format off
constexpr DataSheet DataSheets[] = {
    {"Tesla M60",    52,  16, 1.18,  160,   2048, 2048, 120,  96, 128, 128,  4,  4, 32, 32},
    {"P100",         60,  56, 1.48,  732,   4096, 2048,  88,  64,  64,  64, 32, 16, 16, 32},
    {"GTX 1080 Ti",  61,  28, 1.58,  484,   2816, 2048, 144,  96, 128, 128,  4,  4, 32, 32},
    {"V100",         70,  80, 1.53,  900,   6144, 2048, 128,  96, 128,  64, 32, 16, 16, 32},
    {"T4",           75,  40, 1.59,  320,   4096, 1024,  96,  64, 128,  64,  2,  2, 16, 16},
    {"A100",         80, 108, 1.41, 2039,  40960, 2048, 192, 164, 128,  64, 32, 16, 16, 32},
    {"RTX 3090",     86,  82, 1.70,  936,   6144, 1536, 128, 100, 128, 128,  2,  2, 16, 16},
    {"AGX Orin",     87,  16, 1.30,  205,   4096, 1536, 192, 164, 128, 128,  2,  2, 16, 16},
    {"RTX 4090",     89, 128, 2.52, 1008,  73728, 1536, 128, 100, 128, 128,  2,  2, 16, 24},
    {"H100",         90, 132, 1.98, 3350,  51200, 2048, 256, 228, 128, 128, 64, 16, 16, 32},
    {"B200",        100, 148, 1.97, 7672, 129536, 2048, 256, 228, 128, 128, 64, 16, 16, 32},
    {"B300",        103, 148, 2.03, 7672, 129536, 2048, 256, 228, 128, 128,  2,  2, 16, 32},
    {"Thor",        110,  20, 1.05,  273,  32768, 1536, 256, 228, 128, 128,  2,  2, 16, 24},
    {"RTX 5090",    120, 170, 2.41, 1792,  98304, 1536, 128, 100, 128, 128,  2,  2, 16, 24},
    {"GB10",        121,  48, 2.42,  273,  24576, 1536, 128, 100, 128, 128,  2,  2, 16, 24},
};
// clang-format on

struct Recorded {
  const char *Name;
  unsigned Architecture;
  int64_t Multiprocessors, L2Bytes;
  Rates Does;
};

constexpr Recorded Measurements[] = {
#include "target/Measured.inc"
};

const DataSheet &sheetFor(unsigned Architecture) {
  // CUDA 12 called Thor 10.1.
  Architecture = Architecture == 101 ? 110 : Architecture;
  const DataSheet *Found = DataSheets;
  for (const DataSheet &Sheet : DataSheets)
    Found = Sheet.Architecture <= Architecture ? &Sheet : Found;
  return *Found;
}

} // namespace

// What NVIDIA does not publish is taken to cost the clocks that it does on the
// first measured GPU.
Gpu publishedGpu(std::string Name, unsigned Architecture,
                 int64_t Multiprocessors, int64_t L2Bytes) {
  const Recorded &Like = Measurements[0];
  const DataSheet &Sheet = sheetFor(Architecture),
                  &LikeSheet = sheetFor(Like.Architecture);
  const double Clock = Sheet.GigaHertz / LikeSheet.GigaHertz;
  Rates R = Like.Does;
  R.Fp32 *= Clock * Sheet.Fp32 / LikeSheet.Fp32;
  R.Fp64 *= Clock * Sheet.Fp64 / LikeSheet.Fp64;
  R.Conversions *= Clock * Sheet.Conversions / LikeSheet.Conversions;
  R.Special *= Clock * Sheet.Special / LikeSheet.Special;
  for (double *Rate : {&R.Wavefronts, &R.Constants, &R.Atomics, &R.Blocks})
    *Rate *= Clock;
  for (double *Rate :
       {&R.L2ReadSectors, &R.L2ReadLines, &R.L2WriteSectors, &R.L2WriteLines})
    *Rate *= Clock * Multiprocessors / Like.Multiprocessors;
  R.DramBytes *= Sheet.GigabytesPerSecond / LikeSheet.GigabytesPerSecond *
                 Multiprocessors / Sheet.Multiprocessors;
  for (double *Time : {&R.L1Ns, &R.L2Ns, &R.DramNs})
    *Time /= Clock;
  return {std::move(Name),
          Architecture,
          Multiprocessors,
          L2Bytes,
          Sheet.Threads,
          Sheet.L1KiB * KiB,
          Sheet.SharedKiB * KiB,
          Sheet.Blocks,
          Sheet.Issue / Sheet.Fp32,
          R};
}

llvm::ArrayRef<Gpu> knownGpus() {
  static const std::vector<Gpu> All = [] {
    std::vector<Gpu> List;
    for (const Recorded &M : Measurements) {
      Gpu &G = List.emplace_back(
          publishedGpu(M.Name, M.Architecture, M.Multiprocessors, M.L2Bytes));
      G.Does = M.Does;
      G.Measured = true;
    }
    for (const DataSheet &S : DataSheets)
      if (llvm::none_of(List, [&](const Gpu &G) { return G.Name == S.Name; }))
        List.push_back(publishedGpu(S.Name, S.Architecture, S.Multiprocessors,
                                    S.L2KiB * KiB));
    return List;
  }();
  return All;
}

const Gpu &gpuFor(unsigned Architecture) {
  return *llvm::find_if(knownGpus(), [&](const Gpu &G) {
    return G.Architecture == sheetFor(Architecture).Architecture;
  });
}

} // namespace warplint
