// The sizes and limits of NVIDIA's GPUs.

#ifndef WARPLINT_TARGET_GPU_H
#define WARPLINT_TARGET_GPU_H

#include "llvm/ADT/StringRef.h"

namespace warplint {

// These hold from compute capability 5.0 on. They are from the CUDA C++
// Programming Guide's chapter "Compute Capabilities", unless they say
// otherwise.

constexpr unsigned WarpSize = 32;
constexpr int64_t MaxBlockThreads = 1024, MaxBlockDimZ = 64;

/// Global memory is fetched in sectors, four to a cache line.
constexpr int64_t SectorBytes = 32, CacheLineBytes = 128;
/// The widest load or store of one lane.
constexpr int64_t MaxAccessBytes = 16;

constexpr int64_t SharedBanks = 32, BankBytes = 4;
/// A kernel that declares more does not compile.
constexpr int64_t MaxStaticSharedBytes = 48 * 1024;

constexpr int64_t RegisterBytes = 4;
constexpr int64_t MaxThreadRegisters = 255, MaxBlockRegisters = 65536;

/// The stack that the driver sets aside for every thread anyway. Measured by
/// the harness's local-array/large-frame cases.
constexpr int64_t DefaultStackBytes = 1024;

/// An access that is only misaligned takes up to 1.5 times the ideal sectors,
/// so this many show a stride. From Nsight Compute's counters on Rodinia.
constexpr double MinStridedRatio = 1.75;

/// What differs between models.
struct Gpu {
  llvm::StringLiteral Name;
  /// 90 for compute capability 9.0.
  unsigned Architecture;
  int64_t Multiprocessors, ThreadsPerMultiprocessor;
};

/// Those that the harness has recorded, as cudaGetDeviceProperties gives them.
inline constexpr Gpu Gpus[] = {
    {"H100", 90, 132, 2048},
    {"H200", 90, 132, 2048},
};

/// The one that messages quote, and that `-arch=native` stands for.
inline constexpr const Gpu &ReferenceGpu = Gpus[0];

} // namespace warplint

#endif
