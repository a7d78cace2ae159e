// The sizes and limits of NVIDIA's GPUs.

#ifndef WARPLINT_TARGET_GPU_H
#define WARPLINT_TARGET_GPU_H

#include "llvm/ADT/ArrayRef.h"
#include <string>

namespace warplint {

// These hold from compute capability 5.0 on. They are from the CUDA C++
// Programming Guide's chapter "Compute Capabilities", unless they say
// otherwise.

constexpr unsigned WarpSize = 32;
constexpr int64_t MaxBlockThreads = 1024, MaxBlockDimZ = 64;
constexpr int64_t MaxGridDimY = 65535;

/// Global memory is fetched in sectors, four to a cache line.
constexpr int64_t SectorBytes = 32, CacheLineBytes = 128;
/// L2 reads two sectors of DRAM at a time. From the sweep field-read.
constexpr int64_t DramReadBytes = 64;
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

struct Rates {
#define RATE(Name, Key) double Name = 0;
#include "target/Rates.def"
};

/// What differs between models.
struct Gpu {
  std::string Name;
  /// 90 for compute capability 9.0.
  unsigned Architecture = 0;
  int64_t Multiprocessors = 0, L2Bytes = 0;
  /// Of each multiprocessor. Its shared memory is a part of its L1.
  int64_t ThreadsPerMultiprocessor = 0, L1Bytes = 0, SharedBytes = 0;
  int64_t ResidentBlocks = 0;
  /// Volta, Turing and the A100 issue two instructions for each one in FP32.
  double IssuePerFp32 = 1;
  Rates Does;
  /// Or else they follow from NVIDIA's published figures.
  bool Measured = false;
};

/// The measured ones, and then one for each other architecture.
llvm::ArrayRef<Gpu> knownGpus();

/// The one to assume when no architecture is given, or `-arch=native`.
inline const Gpu &referenceGpu() { return knownGpus().front(); }

/// The first of the newest architecture that is no newer than this.
const Gpu &gpuFor(unsigned Architecture);

/// A model with no measured rates: its architecture's, scaled to its size.
Gpu publishedGpu(std::string Name, unsigned Architecture,
                 int64_t Multiprocessors, int64_t L2Bytes);

} // namespace warplint

#endif
