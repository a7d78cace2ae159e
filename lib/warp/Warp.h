// Evaluates values for the 32 lanes of one warp. This is where a guess takes
// the place of a run-time value, so nothing that comes from here is a proof.
//
// With `n` unknown, `x[threadIdx.x * n]` evaluates to 0, 4 * 2304, 8 * 2304 and
// so on from the start of `x`, and is marked Assumed.

#ifndef WARPLINT_WARP_WARP_H
#define WARPLINT_WARP_WARP_H

#include "model/KernelModel.h"
#include <map>

namespace warplint {

/// One bit a lane.
using LaneMask = uint32_t;

/// One way that a kernel is, or may be, launched.
struct Configuration {
  std::array<int64_t, 3> Block = {1, 1, 1};
  bool BlockAssumed = false;
  const Launch *From = nullptr;
  /// The strides that are assumed to be 1.
  llvm::SmallVector<const Value *, 2> UnitStrides = {};
  const KernelModel *Of = nullptr;
  /// The axes, from that along which neighbouring lanes lie.
  std::array<unsigned, 3> Axes = {0, 1, 2};
  /// The sizes that it leaves open are those of a small problem.
  bool Small = false;

  /// Of an argument or a size of the grid or block, if it is given or assumed.
  std::optional<int64_t> valueOf(const Value *V) const;
  int64_t threads() const { return Block[0] * Block[1] * Block[2]; }
};

/// The kernel's distinct launches, with the block shape assumed where one does
/// not give it. Never empty.
const std::vector<Configuration> &configurations(const KernelModel &Model);

struct Lanes {
  std::array<int64_t, WarpSize> Values = {};
  bool Known = false;
  /// It depends on a stand-in for a run-time value.
  bool Assumed = false;

  bool uniform() const {
    if (Values[0] != Values[1])
      return false;
    int64_t Differs = 0;
    for (const int64_t N : Values)
      Differs |= N ^ Values[0];
    return !Differs;
  }
};

/// A warp at one moment of one launch.
///
/// A value that is the same in all lanes but not known until run time gets a
/// stand-in: a number that is large, aligned and unlike the others. A value
/// that differs between lanes in an unknown way is unknown.
class Warp {
public:
  struct Position {
    int64_t FirstThread = 0;
    std::array<int64_t, 3> BlockIndex = {};
    /// Added to every lane's threadIdx, to look at its neighbour.
    std::array<int64_t, 3> ThreadShift = {};
    /// The iteration of each loop that Iterations does not list.
    int64_t Iteration = 0;
    std::map<const Loop *, int64_t> Iterations;
    /// Added to every stand-in, to see what depends on them.
    int64_t Skew = 0;
  };

  /// No stand-in is smaller.
  static constexpr int64_t Large = 2048;
  /// The distance of an evaluated address from the start of its buffer.
  static int64_t offsetOf(int64_t Address) {
    return Address & ((int64_t{1} << 36) - 1);
  }

  Warp(const Configuration &Config, Position Where, unsigned Depth = 0)
      : Config(Config), Where(std::move(Where)), Depth(Depth) {}

  const Lanes &evaluate(const Value *V);
  /// The lanes that may get past \p Guard.
  LaneMask active(const Value *Guard);
  const Position &position() const { return Where; }

private:
  /// The lanes in which a condition may hold, and may fail.
  struct Truth {
    LaneMask True = ~0U, False = ~0U;
  };

  Lanes standIn(uint64_t Seed, const Value *V) const;
  Lanes compute(const Value *V);
  Lanes computeBinary(const Value *V);
  Lanes computeQuotient(const Value *Quotient, Op Operator);
  Lanes computeLoad(const Value *V);
  Lanes computeSelect(const Value *V);
  Lanes computeOpaque(const Value *V);
  Lanes computePhi(const Value *V);
  Lanes computeAfterLoop(const Value *V);
  Truth test(const Value *Condition);
  Truth testComparison(const Value *Condition);
  int64_t iteration(const Loop *L) const;
  Warp *at(const Loop *L, int64_t Iteration);

  const Configuration &Config;
  const Position Where;
  unsigned Depth;
  unsigned Generation = 0;
  llvm::BumpPtrAllocator Arena;
  llvm::DenseMap<const Value *, const Lanes *> Evaluated{
      /*NumElementsToReserve=*/96};
  llvm::DenseMap<const Value *, LaneMask> Guards;
  llvm::DenseMap<const Value *, Truth> Tests;
  std::map<std::pair<const Loop *, int64_t>, std::unique_ptr<Warp>> Others;
};

} // namespace warplint

#endif
