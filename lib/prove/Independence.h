// Whether other threads could take some of a loop's trips.

#ifndef WARPLINT_PROVE_INDEPENDENCE_H
#define WARPLINT_PROVE_INDEPENDENCE_H

#include "model/KernelModel.h"
#include "prove/Proof.h"

namespace warplint {

/// That the trips of \p L can run in any order: all that they carry is a
/// reduction, no trip ends the loop by its data, and none reads what another
/// writes. Reordering a sum of reals changes its last bits, which is assumed
/// not to matter.
Proof proveIndependent(const Loop &L, const KernelModel &Model);

/// Whether \p L steps by the size of the grid, and so suits any grid.
bool stridesByGrid(const Loop &L);

} // namespace warplint

#endif
