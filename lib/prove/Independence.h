// Whether other threads could take some of a loop's trips.

#ifndef WARPLINT_PROVE_INDEPENDENCE_H
#define WARPLINT_PROVE_INDEPENDENCE_H

#include "model/KernelModel.h"

namespace warplint {

/// Whether the trips of \p L depend on each other only through a sum, a least
/// or a greatest value.
bool areIndependent(const Loop &L, const KernelModel &Model);

/// Whether \p L steps by the size of the grid, and so suits any grid.
bool stridesByGrid(const Loop &L);

} // namespace warplint

#endif
