// How often each part of a kernel runs in one launch.

#ifndef WARPLINT_COST_FREQUENCIES_H
#define WARPLINT_COST_FREQUENCIES_H

#include "warp/Warp.h"
#include "llvm/ADT/DenseSet.h"

namespace warplint {

/// The trips of a loop whose bound is not known, and of one that ends on data.
constexpr double AssumedTrips = 64, AssumedSearchTrips = 16;
/// The threads of a grid that is not known, or the elements that they share.
constexpr double AssumedElements = 1 << 24;
/// The threads of one that runs down the border of a square of so many.
constexpr double AssumedRows = 1 << 12;

class Frequencies {
public:
  struct Count {
    double Value = 1;
    bool Assumed = false;
  };

  Frequencies(const KernelModel &Model, const Configuration &Config);

  const std::array<Count, 3> &grid() const { return Grid; }
  double blocks() const {
    return Grid[0].Value * Grid[1].Value * Grid[2].Value;
  }
  Count trips(const Loop &L) const { return Trips.lookup(&L); }
  /// The share of the warps at the start of its loop that get past \p Guard.
  double share(const Value *Guard);

  /// A warp that stands for most: away from the grid's and the loops' edges.
  Warp &typical() { return Warps.front(); }
  /// The lanes of that, or of another warp, that get past \p Guard.
  LaneMask lanes(const Value *Guard);

private:
  void chooseGrid();
  bool walksBorder() const;
  Count countTrips(const Loop &L);
  std::optional<Count> tripsBy(const Value *Test, const Loop &L, Warp &First,
                               Warp &Second) const;
  double longestWalk(const Loop &L, Warp &First, Warp &Second) const;
  double chance(const Value *Guard);

  const KernelModel &Model;
  const Configuration &Config;
  std::array<Count, 3> Grid;
  llvm::DenseMap<const Loop *, Count> Trips;
  llvm::DenseSet<const Value *> LoopTests;
  llvm::DenseMap<const Value *, double> Chances;
  /// The first, the middle and the last of a block.
  std::deque<Warp> Warps;
};

} // namespace warplint

#endif
