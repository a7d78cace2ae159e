// A launch record: what `warplint record` has seen a program launch.

#ifndef WARPLINT_RECORD_RECORD_H
#define WARPLINT_RECORD_RECORD_H

#include "support/Text.h"
#include "target/Gpu.h"
#include "llvm/ADT/StringMap.h"
#include <array>
#include <map>
#include <memory>

namespace warplint {

/// The known sizes of a launch, by names such as "gridDim.x" and "n".
using LaunchFacts = std::map<std::string, int64_t>;

struct RecordedLaunch {
  std::array<int64_t, 3> Grid = {}, Block = {};
  int64_t SharedBytes = 0;
  /// By the names that the source has for them.
  std::map<std::string, int64_t> Arguments;
  /// The time is that of them all.
  uint64_t Count = 0, Nanoseconds = 0;
};

struct RecordedKernel {
  /// Demangled, with its template arguments and parameter types.
  std::string Name;
  /// Each as "NAME:BYTES". Nothing if its source was not seen.
  std::optional<Arguments> Parameters;
  /// What the source fixed of each of its launches, when it was recorded.
  std::vector<LaunchFacts> Written;
  /// Several files define such a kernel, and any of them may have run.
  bool IsAmbiguous = false;
  int64_t Registers = 0;
  uint64_t Count = 0, Nanoseconds = 0;
  /// The heaviest first. The lightest may be left out.
  std::vector<RecordedLaunch> Launches;
};

class Record {
public:
  struct Device {
    std::string Name;
    /// 90 for sm_90. Each is zero if it is not known.
    int64_t Architecture = 0, Multiprocessors = 0, L2Bytes = 0;
  };

  Record() = default;
  /// Joins each kernel's equal launches, and keeps the heaviest.
  Record(Device On, std::vector<RecordedKernel> Kernels);

  bool empty() const { return Kernels.empty(); }
  const Device &device() const { return On; }
  /// The model of that, if enough of it is known.
  const Gpu *gpu() const { return Model ? &*Model : nullptr; }
  /// The heaviest first.
  llvm::ArrayRef<RecordedKernel> kernels() const { return Kernels; }
  /// Those with the plain name \p Kernel.
  llvm::SmallVector<const RecordedKernel *> named(llvm::StringRef Kernel) const;
  /// Tells it from any other, for the cache.
  const std::string &digest() const { return Digest; }
  /// Of all kernels' time.
  double share(double Nanoseconds) const;

private:
  Device On;
  std::optional<Gpu> Model;
  std::vector<RecordedKernel> Kernels;
  llvm::StringMap<llvm::SmallVector<size_t, 1>> ByName;
  double AllNanoseconds = 0;
  std::string Digest;
};

using SharedRecord = std::shared_ptr<const Record>;

/// Such as "12 us" or "1.5 s".
std::string durationText(double Nanoseconds);
/// Such as "31%" or "0.4%".
std::string shareText(double Share);

} // namespace warplint

#endif
