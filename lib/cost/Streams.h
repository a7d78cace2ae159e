// What each access asks of the memory that it goes to.
//
// Accesses that differ by a constant, such as `p[t].x` and `p[t].y`, form one
// stream. For global memory, a stream records how its address moves with the
// lane, the warp, the block and each loop. For `x[t * 64 + i]` in blocks of
// 256, those extents are 32 lanes 256 bytes apart, 8 warps 8 KiB apart, blocks
// 64 KiB apart, and trips 4 bytes apart. Traffic.h turns them into bytes.

#ifndef WARPLINT_COST_STREAMS_H
#define WARPLINT_COST_STREAMS_H

#include "cost/Workload.h"
#include "warp/Joining.h"

namespace warplint {

/// For \p Count lanes that lie \p Stride bytes apart in global memory.
Spread evenSpread(int64_t Stride, int64_t Width, unsigned Count = WarpSize);

/// For a warp whose lanes form rows, \p Row long and \p RowStride bytes apart.
Spread rowSpread(unsigned Row, int64_t Stride, int64_t RowStride,
                 int64_t Width);

/// For a table of \p Bytes in global memory that each lane indexes by its data.
Spread tableSpread(double Bytes);

/// Puts its lanes side by side.
void pack(Stream &R);

/// The bytes that an address from data stays within, as that of
/// `counts[x & 255]` does; zero if no bound is known.
double tableBytes(const Access &A, const KernelModel &Model, Warp &In);

/// Sorts a kernel's accesses into streams.
class StreamList {
public:
  StreamList(const KernelModel &Model, const Configuration &Config,
             Frequencies &Frequency, Workload &Into)
      : Model(Model), Config(Config), Frequency(Frequency), Into(Into) {}

  /// \p A is made \p Count times in each trip of the nest \p In.
  Stream &add(const Access &A, unsigned In, double Count);
  /// Call it after the last `add`.
  void finish();

private:
  Stream &addGlobal(const Access &A, Stream R);
  double meetingLanes(const Access &A);
  void spreadShared(const Access &A, Stream &R);
  void spreadLocal(const Access &A, Stream &R);
  void spreadConstant(const Access &A, Stream &R);
  void addThreadExtents(const Access &A, Stream &R);
  void addBlockExtents(const Access &A, Stream &R);
  /// The typical warp after \p Move, which \p Key names.
  Warp &moved(const void *Key, llvm::function_ref<void(Warp::Position &)> Move);
  Extent extentTo(Warp &There, const Access &A, Extent::By Along,
                  Frequencies::Count Times);

  using Family = std::tuple<const Object *, AccessKind, unsigned, double,
                            llvm::SmallVector<double, 12>>;

  const KernelModel &Model;
  const Configuration &Config;
  Frequencies &Frequency;
  Workload &Into;
  std::map<const void *, Warp> Moved;
  /// The stream of each, and the addresses of its first lanes.
  std::map<Family, std::pair<size_t, std::set<int64_t>>> Families;
};

} // namespace warplint

#endif
