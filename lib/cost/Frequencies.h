// How often each part of a kernel runs in one launch.
//
// Trips come from evaluating a loop's test in two iterations, and a branch's
// share from three warps of a block. What rests on target/Assumed.h is marked.

#ifndef WARPLINT_COST_FREQUENCIES_H
#define WARPLINT_COST_FREQUENCIES_H

#include "target/Assumed.h"
#include "warp/Warp.h"
#include "llvm/ADT/DenseSet.h"

namespace warplint {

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
  /// The share of warps, and of the trips of the loops around it, that get to
  /// \p At.
  double share(const Point &At);

  /// A warp that stands for most: away from the grid's and the loops' edges.
  Warp &typical() { return Warps.front(); }
  /// The lanes of that, or of another warp, that get past \p Guard.
  LaneMask lanes(const Value *Guard);

private:
  void chooseGrid();
  void fitGridToBounds(std::array<bool, 3> &Open);
  double elements() const {
    return Config.Small ? FewElements : AssumedElements;
  }
  double scaled(double Size) const {
    return Config.Small ? Size * SmallShareOfTrips : Size;
  }
  double shareOfWarps(const Value *Guard);
  bool isBoundaryKernel() const;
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
  /// Loops that an assumed size, being round, leaves nothing for.
  llvm::DenseSet<const Loop *> Remainders;
  llvm::DenseMap<const Value *, double> Chances;
  llvm::DenseMap<std::pair<const Value *, const Loop *>, double> Shares;
  /// What is assumed of the arguments that bound the grid and a loop alike.
  llvm::DenseMap<const Value *, double> Sides;
  /// The first, the middle and the last of a block.
  std::deque<Warp> Warps;
};

} // namespace warplint

#endif
