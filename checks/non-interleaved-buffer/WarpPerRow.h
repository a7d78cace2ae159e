// The edit that gives each row a warp in place of a thread.

#ifndef WARPLINT_CHECKS_NON_INTERLEAVED_BUFFER_WARPPERROW_H
#define WARPLINT_CHECKS_NON_INTERLEAVED_BUFFER_WARPPERROW_H

#include "model/KernelModel.h"
#include "rewrite/Uses.h"

namespace warplint {

/// \p Walks are in program order, and none is inside another. \p Lanes is 8
/// or 32.
SharedRepair giveRowsWarps(llvm::ArrayRef<const Loop *> Walks, unsigned Lanes,
                           const KernelModel &Model, UseClassifier &Uses);

} // namespace warplint

#endif
