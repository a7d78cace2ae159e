// How much a kernel's instructions count when ptxas weighs a change to them.

#ifndef WARPLINT_NVCC_WEIGHTS_H
#define WARPLINT_NVCC_WEIGHTS_H

#include "model/KernelModel.h"

namespace warplint {

/// ptxas takes a loop that is still rolled to run 16 times, whatever its trip
/// count, and takes every branch. So each copy that unrolling makes of an
/// instruction adds to its weight.
class Weights {
public:
  /// The copies that are made of the body of a loop that stays rolled.
  struct Bodies {
    /// Side by side, by nvcc's optimiser.
    int64_t Joined = 1;
    /// How often ptxas repeats those.
    int64_t Repeats = 1;
    /// A second loop takes the iterations that are left over.
    bool Remainder = false;

    int64_t main() const { return Joined * Repeats; }
    int64_t all() const { return main() + Remainder; }
  };

  explicit Weights(const KernelModel &Model);

  /// The weight of an instruction at \p At. One that computes \p V is moved out
  /// of the loops that do not change V.
  double of(const Point &At, const Value *V = nullptr) const;
  Bodies bodies(const Loop &L) const { return Copies.lookup(&L); }
  bool varies(const Value *V, const Loop &L) const;
  /// Whether \p V comes from memory or a call, and not from counters alone.
  bool isData(const Value *V) const { return IsData[V->Id]; }
  /// Whether a run-time test in the rolled loop around \p At guards it.
  bool isGuarded(const Point &At) const;

  /// The weighted time of all but the accesses to local memory.
  double time() const { return Time; }

private:
  struct Instruction;

  void traceValues();
  std::vector<Instruction> instructions() const;
  void unrollPartly(llvm::ArrayRef<Instruction> All);

  const KernelModel &Model;
  /// A bit for each depth of nesting.
  llvm::DenseMap<const Loop *, uint64_t> Bits;
  /// By value Id: the bits of the loops that change it.
  std::vector<uint64_t> ChangedBy;
  llvm::BitVector IsData;
  llvm::DenseMap<const Loop *, Bodies> Copies;
  double Time = 0;
};

const Weights &weightsOf(const KernelModel &Model);

} // namespace warplint

#endif
