// The values of an exact model, for every thread of one block at once. Each is
// worked out when it is asked for, and kept until its loop starts another trip.

#ifndef WARPLINT_PROVE_BLOCKEVALUATOR_H
#define WARPLINT_PROVE_BLOCKEVALUATOR_H

#include "prove/BlockSetup.h"
#include "prove/Choices.h"
#include "prove/Schedule.h"

namespace warplint {

class BlockEvaluator {
public:
  BlockEvaluator(const Schedule &Plan, const BlockSetup &Setup);

  /// A condition that the input decides is made \p Wanted, where it can be.
  const BlockValue &evaluate(const Value *V, bool Wanted = true);
  /// For a value that a run provides: a Phi, or what a load finds.
  BlockValue &define(const Value *V);
  void lose(BlockValue &Out);
  /// Forgets what was computed in \p L.
  void startTrip(const Loop &L) { Trips[&L] = ++Clock; }
  /// An unknown that is like no other.
  uint64_t newSymbol() { return symbolFor(++Clock, -2); }

  /// A shared object has a number for an address, so that it survives casts.
  /// Any other has this unknown.
  static uint64_t symbolOf(const Object &O) { return symbolFor(O.Id, -1); }
  static constexpr int64_t SharedSpacing = int64_t{1} << 22;
  /// The one at each multiple of SharedSpacing, from 1. The dynamic arrays
  /// count as one.
  llvm::ArrayRef<const Object *> sharedObjects() const { return Shared; }

  const Schedule &Plan;
  const BlockSetup &Setup;
  /// These conditions get their wish, whoever asks for them.
  llvm::DenseMap<const Value *, bool> Wishes;
  /// Bounds tests let through only some of the threads.
  bool Ragged = false;
  Choices Chosen;
  /// Roughly, in operations on one thread.
  int64_t Work = 0;

private:
  struct Slot {
    BlockValue Held;
    /// The trip in which it was computed.
    uint64_t Stamp = 0;
    std::optional<bool> UsesBlockIndex;
  };

  uint64_t stampOf(const Value *V) const;
  void compute(const Value *V, bool Wanted, BlockValue &Out);
  void computeLeaf(const Value *V, BlockValue &Out);
  void computeBinary(const Value *V, bool Wanted, BlockValue &Out);
  void computeLogical(Op Kind, const Value *A, const Value *B, bool Wanted,
                      BlockValue &Out);
  void computeSelect(const Value *V, bool Wanted, BlockValue &Out);
  bool choose(const Value *V, const BlockValue &A, const BlockValue &B,
              bool Wanted, BlockValue &Out);
  Trust trustIn(const Value *Test, const BlockValue &Gap);

  std::vector<Slot> Slots;
  std::vector<const Object *> Shared;
  llvm::DenseMap<const Object *, int64_t> SharedAddresses;
  llvm::DenseMap<const Loop *, uint64_t> Trips;
  uint64_t Clock = 1;
  unsigned Depth = 0;
};

/// An `extern __shared__` array.
bool isDynamicShared(const Object &O);

} // namespace warplint

#endif
