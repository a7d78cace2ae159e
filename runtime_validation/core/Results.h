// What a run measured.

#ifndef WARPLINT_VALIDATION_CORE_RESULTS_H
#define WARPLINT_VALIDATION_CORE_RESULTS_H

#include "core/Catalog.h"
#include "core/Statistics.h"

#include <optional>

namespace warplint::validate {

constexpr size_t MiB = size_t{1} << 20;

/// What a pattern is claimed to cost.
enum class Cost {
  Time,
  /// Device memory that the driver reserves for stack frames.
  Memory,
  /// A truthful timing: the flagged kernel's does not grow with its work.
  Growth,
  /// A right answer: the flagged kernel's is wrong, or its launch fails.
  Result,
};

/// Growth compares the times for two amounts of work that differ by this much.
constexpr int WorkFactor = 8;

/// Memory sectors per warp-wide global request; empty if there was no request.
struct Sectors {
  std::optional<double> PerLoad;
  std::optional<double> PerStore;
};

struct KernelResult {
  double Milliseconds = 0;
  size_t LocalBytes = 0;
  int Registers = 0;
  size_t ReservedBytes = 0;
  /// A global buffer that stands in for local memory.
  size_t ScratchBytes = 0;
  std::optional<Estimate> Growth;
  Sectors Traffic;
};

struct Comparison {
  Cost Claim = Cost::Time;
  /// How a kernel differs from the CPU reference. If set, nothing was measured.
  std::string Mismatch;
  /// For a Result, what went wrong with the flagged kernel; nothing is timed.
  std::string Symptom;
  size_t Rounds = 0;
  /// The flagged kernel's time over the fixed kernel's.
  Estimate Ratio;
  /// Reserved and scratch bytes of the flagged kernel less the fixed kernel's.
  Estimate SavedBytes;
  KernelResult Flagged;
  KernelResult Fixed;
};

struct Outcome {
  Experiment Subject;
  /// One for each of the subject's points.
  std::vector<Comparison> Points;
};

struct Machine {
  std::string Gpu;
  std::string ComputeCapability;
  int Multiprocessors = 0;
  size_t MemoryBytes = 0;
  size_t FreeBytes = 0;
  size_t L2Bytes = 0;
  /// The newest CUDA version that the driver supports.
  std::string Driver;
  std::string Toolkit;
};

/// docs/gains.md says what each name means.
struct Rate {
  std::string Name;
  double Value = 0;
};

struct Results {
  Machine Host;
  std::string Flags;
  std::string Architectures;
  std::string Date;
  size_t DataBytes = 0;
  /// Why there are no sector counts; empty if there are.
  std::string NoCounters;
  std::vector<Rate> Rates;
  std::vector<Outcome> Outcomes;
};

} // namespace warplint::validate

#endif // WARPLINT_VALIDATION_CORE_RESULTS_H
