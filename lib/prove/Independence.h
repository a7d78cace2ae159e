// Whether other threads could take some of a loop's trips.

#ifndef WARPLINT_PROVE_INDEPENDENCE_H
#define WARPLINT_PROVE_INDEPENDENCE_H

#include "model/KernelModel.h"
#include "prove/Proof.h"

namespace warplint {

/// What a proof assumes of a loop that has a result to join.
constexpr llvm::StringLiteral ReordersReduction =
    "a reduction may be made in another order";

enum class SharedAmong : uint8_t {
  Threads,
  /// Each then has its own copy of a shared array that a trip fills and uses.
  Blocks,
};

/// That the trips of \p L can run in any order: all that they carry is a
/// reduction, no trip ends the loop by its data, and none reads what another
/// writes. Reordering a sum of reals changes its last bits, which is assumed
/// not to matter.
Proof proveIndependent(const Loop &L, const KernelModel &Model,
                       SharedAmong Takers = SharedAmong::Threads);

/// The same for an edit that deals the trips to threads, and leaves their text
/// as it is. They may add with atomics to buffers that the loop leaves alone
/// otherwise, but may keep no sum in memory without one.
Proof proveIndependentAsWritten(const Loop &L, const KernelModel &Model);

/// Whether \p L steps by the size of the grid, and so suits any grid.
bool stridesByGrid(const Loop &L);

} // namespace warplint

#endif
