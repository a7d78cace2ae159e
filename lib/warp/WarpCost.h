// What one access costs a warp.

#ifndef WARPLINT_WARP_WARPCOST_H
#define WARPLINT_WARP_WARPCOST_H

#include "warp/Warp.h"

namespace warplint {

/// The bytes that the lanes of one warp ask for.
struct WarpRequest {
  /// By lane; -1 for one that takes no part. They count from a multiple of
  /// 128 bytes, so they keep their sectors and banks.
  std::vector<int64_t> Offsets;
  int64_t Width = 0;

  WarpRequest() = default;
  WarpRequest(const Lanes &Addresses, LaneMask Active, int64_t Width);

  /// The different pieces of \p Granule bytes that the lanes start in.
  unsigned distinct(int64_t Granule = 1) const;
  /// The lanes for each address; 0 if none takes part.
  double meetingLanes() const;
};

struct WarpCost {
  unsigned ActiveLanes = 0;
  unsigned Sectors = 0;
  /// The sectors that the same bytes would take side by side.
  unsigned Ideal = 0;
  /// The bytes between most neighbouring lanes; 0 if there is no such rule.
  int64_t Stride = 0;

  double ratio() const { return static_cast<double>(Sectors) / Ideal; }
};

/// Counts the sectors that \p Active lanes touch, \p Width bytes each.
WarpCost countSectors(const Lanes &Addresses, LaneMask Active, int64_t Width);

/// The passes that shared memory takes to serve a request, and could take.
struct Wavefronts {
  unsigned Actual = 0, Ideal = 0;

  unsigned ways() const { return Ideal ? Actual / Ideal : 0; }
};

/// A pass serves one word from each of 32 banks. Half a warp at a time is
/// served for 8-byte accesses, and a quarter for 16-byte ones.
Wavefronts countWavefronts(const WarpRequest &Request);

/// A few warps of one launch, from different blocks and iterations. What holds
/// for all of them is taken to hold in general.
class WarpSample {
public:
  struct Measured {
    WarpCost Cost;
    Warp *In = nullptr;
  };

  explicit WarpSample(const Configuration &Config);

  /// That of the first block, in the first trip of every loop.
  Warp &first() { return Warps.front(); }

  /// The cost in the cheapest of the warps that are well filled; nothing if the
  /// address is unknown in one, or none makes the access.
  std::optional<Measured> measure(const Access &A);

  /// The well-filled warps that make the access; none if the address is unknown
  /// in one.
  llvm::SmallVector<Warp *, 3> making(const Access &A);

  /// Whether the lanes of \p In lie as they do whatever the run-time values.
  bool spreadIsCertain(const Access &A, Warp &In);

  /// Whether a lane of some warp is seen to index outside its row.
  bool leavesRow(const RowIndex &Subscript);

  /// Whether no guard keeps a thread of the block from \p P.
  bool allThreadsReach(const Point &P);

  /// Whether under half of the first warp gets to \p P, and none of the last.
  bool fewThreadsReach(const Point &P);

  /// How far \p V moves when \p Move is applied to the position of \p From;
  /// nothing unless every lane moves alike. \p Key names the move.
  std::optional<int64_t>
  displacement(const Value *V, Warp &From, const void *Key,
               llvm::function_ref<void(Warp::Position &)> Move);

  const Configuration &Config;

private:
  std::deque<Warp> Warps;
  std::map<std::pair<const Warp *, const void *>, std::unique_ptr<Warp>> Moved;
};

/// One for each of its configurations. The rules share what they have
/// evaluated.
std::deque<WarpSample> &samplesOf(const KernelModel &Model);

} // namespace warplint

#endif
