// What a warp does in one launch, as plain counts that a remedy can change.

#ifndef WARPLINT_COST_WORKLOAD_H
#define WARPLINT_COST_WORKLOAD_H

#include "cost/Footprint.h"
#include "cost/Frequencies.h"
#include <cmath>

namespace warplint {

/// A loop, or first of all the kernel itself. Its counts are for one trip.
struct Nest {
  const Loop *Source = nullptr;
  unsigned Parent = 0;
  double Trips = 1;
  bool TripsAssumed = false, EndsOnData = false;
  /// The trips whose loads are in flight together, if no store is in the way.
  double Overlap = 1;
  Mix Work;
  /// The part of Work.Issued that computes indices.
  double Indexing = 0;
  double Barriers = 0, Shuffles = 0;
};

/// An operation in `double`.
struct WideOperation {
  unsigned In = 0;
  double Count = 0;
  Arithmetic Does = Arithmetic::Plain;
  /// Its expression in the user's code.
  const clang::Stmt *Written = nullptr;
};

/// An integer `/` or `%` by a run-time value.
struct Division {
  unsigned In = 0;
  double Count = 0;
  Mix Takes;
  const Value *Result = nullptr;
};

/// What one instruction of a warp asks of memory.
struct Spread {
  /// For constant memory, the different addresses.
  double Wavefronts = 1;
  double Lines = 1, Sectors = 4;
  /// The sectors that the same bytes would take side by side.
  double Ideal = 4;
};

/// Accesses that differ only by a constant offset.
struct Stream {
  llvm::SmallVector<const Access *, 1> Members;
  const Object *Target = nullptr;
  Space To = Space::Global;
  AccessKind Kind = AccessKind::Load;
  unsigned In = 0;
  /// The instructions in one trip, and the share of warps that make any.
  double Count = 0, Share = 1;
  double Width = 0;
  Spread Each;
  /// Loads of one round wait for nothing but earlier rounds.
  llvm::SmallVector<unsigned, 1> Rounds;
  /// If not zero, it fills a tile, and waits once in this many trips.
  double Batch = 0;
  /// A store that waits for a load, and that later loads may not pass.
  bool Stalls = false;

  /// For global memory: how its addresses repeat in the grid, and in each loop
  /// around it from the innermost.
  llvm::SmallVector<Extent, 6> Extents;
  llvm::SmallVector<Extent, 2> Steps;
  /// The bytes that one member moves for a thread.
  double Bytes = 0;
  /// Its bytes lie side by side, whatever the extents say.
  bool Packed = false;
  /// Other blocks use the rest of each sector while L2 has it.
  bool Dense = false;
  /// For local memory, the index is a run-time value.
  bool Indexed = false;
  /// For an atomic, the lanes that queue at each address.
  double Meeting = 1;
  /// It moves spilled registers.
  bool Spills = false;
  /// Its address is not known.
  bool Gathers = false;
  /// The bytes that it then stays within; zero if that is not known either.
  double TableBytes = 0;

  /// Null if every block has the same addresses, or they are not known.
  const Extent *firstAcrossBlocks() const {
    const Extent *First = llvm::find_if(
        Extents, [](const Extent &E) { return E.Along == Extent::By::Blocks; });
    return First == Extents.end() ? nullptr : First;
  }
  Extent *firstAcrossBlocks() {
    return const_cast<Extent *>(std::as_const(*this).firstAcrossBlocks());
  }
};

struct Workload {
  double Blocks = 1, Threads = WarpSize;
  bool GridAssumed = false;
  /// A warp does what the source has one thread do.
  bool WarpPerRow = false;
  /// Of a thread, and of a block.
  double Registers = 0, SharedBytes = 0;
  /// The part of a thread's frame that holds spilled registers.
  double SpillBytes = 0;
  /// The arrays in local memory.
  llvm::SmallVector<const Object *, 2> LocalArrays;
  /// Each follows its parent.
  std::vector<Nest> Nests;
  std::vector<WideOperation> Wide;
  std::vector<Division> Divisions;
  std::vector<Stream> Streams;

  double warps() const { return std::ceil(Threads / WarpSize); }
  /// For each nest, the trips that a warp makes in all.
  std::vector<double> repeats() const;
  bool encloses(unsigned Outer, unsigned Inner) const;
  unsigned nestOf(const Loop *L) const;
};

bool dividesAtRunTime(const Work &W, const KernelModel &Model);
/// The live ones that nvcc makes: a remainder comes from its quotient, if the
/// kernel has that.
std::vector<const Work *> divisionsOf(const KernelModel &Model);

/// \p Config is one of the model's, or one with its axes exchanged.
const Workload &workloadOf(const KernelModel &Model,
                           const Configuration &Config);

} // namespace warplint

#endif
