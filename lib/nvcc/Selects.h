// When ptxas turns run-time indices into selects over registers.

#ifndef WARPLINT_NVCC_SELECTS_H
#define WARPLINT_NVCC_SELECTS_H

#include "nvcc/Weights.h"

namespace warplint {

struct RunTimeIndex {
  const Access *MemOp = nullptr;
  /// The loop that, by unrolling, would make it a constant.
  const Loop *Rolled = nullptr;
  /// It stands for a loop that compares its counter with a run-time value.
  bool Compared = false;
};

enum class Placement : uint8_t { Registers, Either, Memory };

/// ptxas makes one choice for all the arrays of a kernel that selects could
/// serve.
class SelectChoice {
public:
  explicit SelectChoice(const KernelModel &Model)
      : Model(Model), Kernel(weightsOf(Model)), InMemory(Kernel.time()) {}

  /// \p All are the live accesses to \p Array, and \p Indices those among them
  /// that have a run-time index.
  void add(const Object &Array, llvm::ArrayRef<const Access *> All,
           llvm::ArrayRef<RunTimeIndex> Indices);
  Placement placementOf(const Object &Array) const;

private:
  struct Candidate {
    int64_t Length = 0;
    bool IsTable = true, IsConstant = false, HasOneIndex = false;
  };

  const KernelModel &Model;
  const Weights &Kernel;
  llvm::DenseMap<const Object *, Candidate> Candidates;
  /// The time of all selects, and that of the kernel without them.
  double Selects = 0, InMemory;
};

} // namespace warplint

#endif
