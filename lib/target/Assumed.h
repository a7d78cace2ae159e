// What the cost model takes where the source does not tell. These are guesses,
// of what is usual, and were not measured. No proof may rest on them.

#ifndef WARPLINT_TARGET_ASSUMED_H
#define WARPLINT_TARGET_ASSUMED_H

#include <cstdint>

namespace warplint {

/// The threads of a block that no launch fixes.
constexpr int64_t AssumedBlockThreads = 256;
/// The threads of a grid that is not known, or the elements that they share:
/// in a large problem, and in a small one.
constexpr double AssumedElements = 1 << 24, FewElements = 1 << 18;
/// A size that bounds both the threads of one axis and a loop.
constexpr double AssumedSide = 1 << 14;
/// The threads of a boundary kernel: the square root of those. Each takes the
/// last element of a row of at least so many bytes.
constexpr double AssumedRows = 1 << 12;
constexpr int64_t BoundaryRowBytes = 1024;

/// The trips of a loop whose bound is not known, the fewest however large its
/// step, and those of a loop that ends on data.
constexpr double AssumedTrips = 64, LeastAssumedTrips = 8,
                 AssumedSearchTrips = 16;
/// The share of those trips and sides that a small problem has.
constexpr double SmallShareOfTrips = 0.25;

/// That a warp passes a test that is not known: if all lanes agree, and if one
/// lane is enough.
constexpr double UniformChance = 0.5, AnyLaneChance = 0.75;
/// The share of a block's warps that take a branch: if none of the three that
/// are sampled does, as at a border; if one whole warp does; and if two do.
constexpr double RareShare = 1.0 / 32, OneWarpShare = 0.25,
                 TwoWarpsShare = 0.75;

/// What a warp touches where the addresses come from data: in global memory,
/// and the passes over shared memory.
constexpr double GatheredLines = 12, GatheredSectors = 16,
                 GatheredWavefronts = 2;
/// The blocks along x, in a grid that wraps a flat index.
constexpr double AssumedBlocksInRow = 8;

/// The block, and the columns of a tile, of a user who follows the advice.
constexpr double AdvisedBlockThreads = 256, AdvisedTileColumns = 16;

} // namespace warplint

#endif
