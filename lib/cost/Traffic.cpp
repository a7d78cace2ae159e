#include "cost/Traffic.h"
#include "target/Fitted.h"
#include "target/TimeModel.h"
#include "llvm/ADT/MapVector.h"

namespace warplint {

namespace {

using By = Extent::By;

/// The share of reuse that a cache serves.
double fits(double Bytes, double Usable) {
  return std::clamp((NoReuseShare - Bytes / Usable) /
                        (NoReuseShare - AllReuseShare),
                    0.0, 1.0);
}

/// What some threads touch together: in no loop, in the innermost, and so on.
using Growth = llvm::SmallVector<double, 4>;

Growth growthOf(const Stream &R, By Among, double Granule) {
  llvm::SmallVector<Extent, 12> Extents;
  llvm::copy_if(R.Extents, std::back_inserter(Extents),
                [&](const Extent &E) { return E.Along <= Among; });
  Growth Bytes{footprint(Extents, R.Bytes, R.Packed ? 1 : Granule)};
  for (const Extent &Step : R.Steps) {
    Extents.push_back(Step);
    Bytes.push_back(footprint(Extents, R.Bytes, R.Packed ? 1 : Granule));
  }
  return Bytes;
}

/// One cache, and the threads that share it.
class Cache {
public:
  Cache(const Workload &Counts, double Usable)
      : Counts(Counts), Usable(Usable), InOneTrip(Counts.Nests.size()) {}

  /// Call it for every stream before the first `fetched`.
  void hold(const Stream &R, const Growth &Bytes, double Copies) {
    unsigned N = R.In;
    for (const double Own : Bytes) {
      InOneTrip[N] += Own * Copies;
      N = Counts.Nests[N].Parent;
    }
  }

  /// The share of reuse from one trip of \p N to the next that it serves.
  double keeps(unsigned N) const { return fits(InOneTrip[N], Usable); }

  double fetched(const Stream &R, const Growth &Bytes) const {
    double Total = Bytes.front();
    unsigned N = R.In;
    for (size_t I = 1; I < Bytes.size(); ++I, N = Counts.Nests[N].Parent) {
      // Trips that are in flight together share what they fetch.
      const Nest &Around = Counts.Nests[N];
      const double New = Bytes[I] / Bytes[I - 1];
      const double All =
          std::max(New, R.Steps[I - 1].Count / (I == 1 ? Around.Overlap : 1));
      Total *= keeps(N) * New + (1 - keeps(N)) * All;
    }
    return Total;
  }

private:
  const Workload &Counts;
  double Usable;
  std::vector<double> InOneTrip;
};

class Hierarchy {
public:
  Hierarchy(const Workload &Counts, const Gpu &On, double Resident)
      : Counts(Counts), Resident(Resident), Repeats(Counts.repeats()),
        InFlight(std::min(Resident * On.Multiprocessors / Counts.Blocks, 1.0)),
        L1Bytes(fitted().UsableL1 *
                std::max<double>(On.L1Bytes - Resident * Counts.SharedBytes,
                                 On.L1Bytes - On.SharedBytes)),
        L2Bytes(fitted().UsableL2 * On.L2Bytes), L1(Counts, L1Bytes),
        L2(Counts, L2Bytes) {}

  std::vector<Moved> run() {
    std::vector<Moved> Result(Counts.Streams.size());
    for (const auto &[R, M] : llvm::zip(Counts.Streams, Result)) {
      M.Instructions = R.Count * Repeats[R.In] * Counts.warps() * Counts.Blocks;
      hold(R, M);
    }
    double All = 0;
    for (const Buffer &B : llvm::make_second_range(Buffers))
      All += B.Bytes;
    // A launch finds in L2 what the one before has left.
    Cold = Counts.GridAssumed ? 1 : 1 - fits(All, L2Bytes);
    for (const auto &[R, M] : llvm::zip(Counts.Streams, Result))
      if (R.To == Space::Local)
        moveLocal(R, M);
      else if (R.To == Space::Global)
        moveGlobal(R, M);
    return Result;
  }

private:
  struct Buffer {
    double Bytes = 0;
    /// The most that one stream has read, and written, so far.
    std::array<double, 2> Moved = {};
    bool IsRead = false;
  };

  /// A gather is taken to use every byte that it brings from DRAM.
  double gathered(const Stream &R, const Moved &M) const {
    return R.TableBytes > 0 ? R.TableBytes
                            : M.Instructions * R.Each.Ideal * SectorBytes;
  }

  void hold(const Stream &R, const Moved &M) {
    if (R.To == Space::Local && R.Count > 0 &&
        InUse.insert({R.In, R.Target}).second)
      Frames[R.In] += (R.Spills ? Counts.SpillBytes : R.Target->Whole.Bytes) *
                      Counts.Threads;
    if (R.To != Space::Global)
      return;
    Buffer &B = Buffers[R.Target];
    B.IsRead |= R.Kind != AccessKind::Store;
    if (R.Gathers) {
      B.Bytes = std::max(B.Bytes, gathered(R, M));
      return;
    }
    const Growth InGrid = growthOf(R, By::Blocks, R.Dense ? 1 : SectorBytes);
    B.Bytes = std::max(B.Bytes, InGrid.back());
    // A store is taken to go where a load of its buffer has been.
    if (R.Kind == AccessKind::Load)
      L1.hold(R, growthOf(R, By::Warps, CacheLineBytes), Resident);
    if (R.Kind != AccessKind::Store || !B.IsRead)
      L2.hold(R, InGrid, InFlight);
  }

  // L1 writes every store through to L2.
  void moveLocal(const Stream &R, Moved &M) const {
    const double FrameBytes = Frames.lookup(R.In);
    const double Share = R.Kind == AccessKind::Load
                             ? 1 - fits(FrameBytes * Resident, L1Bytes)
                             : 1;
    M.Sectors = M.Instructions * R.Each.Sectors * Share;
    M.Lines = M.Instructions * R.Each.Lines * Share;
    M.DramBytes = M.Sectors * SectorBytes *
                  (1 - fits(FrameBytes * Counts.Blocks * InFlight, L2Bytes));
  }

  void moveGlobal(const Stream &R, Moved &M) {
    const double Asked = M.Instructions * R.Each.Sectors;
    if (R.Gathers) {
      const double Bytes = gathered(R, M);
      const double Fields = R.Members.size();
      M.Sectors = R.Kind != AccessKind::Load
                      ? Asked
                      : Asked / std::min(Fields, SectorBytes / R.Width) *
                            (1 - fits(Bytes, L1Bytes));
      M.DramBytes = Bytes * Cold;
    } else {
      M.Sectors = std::min(Asked, sectorsOf(R, Asked));
      M.DramBytes = std::min(dramBytesOf(R), Asked * DramReadBytes);
    }
    M.Lines = M.Sectors * R.Each.Lines / R.Each.Sectors;
    // Each lane's is a request of its own to one of the table's lines.
    if (R.Kind == AccessKind::Atomic && R.TableBytes > 0)
      M.Queue =
          M.Instructions * WarpSize / std::ceil(R.TableBytes / CacheLineBytes);
    if (R.Kind == AccessKind::Atomic && !R.Gathers) {
      M.Sectors *= R.Meeting;
      M.Lines *= R.Meeting;
      // L2 works on one line at a time, of those that resident blocks use.
      M.Queue =
          M.Lines / std::max(growthOf(R, By::Blocks, CacheLineBytes).back() /
                                 CacheLineBytes * InFlight,
                             1.0);
    }
  }

  double sectorsOf(const Stream &R, double Asked) const {
    if (R.Kind == AccessKind::Atomic)
      return Asked;
    const Growth InBlock = growthOf(R, By::Warps, SectorBytes);
    const double Scale = R.Share * Counts.Blocks / SectorBytes;
    if (R.Kind == AccessKind::Load)
      return L1.fetched(R, InBlock) * Scale;
    const double Apart = std::clamp((R.Each.Sectors - fitted().JoinedSectors) /
                                        (WarpSize - fitted().JoinedSectors),
                                    0.0, 1.0);
    return std::max({Asked * Apart, Asked * R.Each.Ideal / R.Each.Sectors,
                     InBlock.back() * Scale});
  }

  double dramBytesOf(const Stream &R) {
    Buffer &B = Buffers[R.Target];
    auto Through = [&](double Granule, bool Writes) {
      const double Bytes =
          L2.fetched(R, growthOf(R, By::Blocks, R.Dense ? 1 : Granule));
      // An earlier pass over the buffer may have left it in L2.
      const double Kept =
          std::min(Bytes, std::max(B.Moved[Writes], B.Moved[true])) *
          fits(B.Bytes * InFlight, L2Bytes);
      B.Moved[Writes] = std::max(B.Moved[Writes], Bytes);
      return Bytes - Kept;
    };
    const double Read =
        R.Kind == AccessKind::Store ? 0 : Through(DramReadBytes, false);
    const double Written =
        R.Kind == AccessKind::Load ? 0 : Through(SectorBytes, true);
    // L2 must read a sector that is only partly written.
    const bool Partly = Written > 0 && !B.IsRead && !R.Dense &&
                        growthOf(R, By::Blocks, 1).back() * PartlyWrittenRatio <
                            growthOf(R, By::Blocks, SectorBytes).back();
    return (Read + Written * (1 + Partly)) * R.Share * Cold;
  }

  const Workload &Counts;
  const double Resident;
  const std::vector<double> Repeats;
  /// The share of the grid that runs at once.
  const double InFlight;
  const double L1Bytes, L2Bytes;
  Cache L1, L2;
  llvm::MapVector<const Object *, Buffer> Buffers;
  /// For each nest, the local arrays that it uses, and their bytes in one
  /// block.
  llvm::DenseSet<std::pair<unsigned, const Object *>> InUse;
  llvm::DenseMap<unsigned, double> Frames;
  double Cold = 1;
};

} // namespace

std::vector<Moved> trafficOf(const Workload &Counts, const Gpu &On,
                             double Resident) {
  return Hierarchy(Counts, On, Resident).run();
}

} // namespace warplint
