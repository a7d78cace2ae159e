// The edit that gives each row a warp in place of a thread.

#ifndef WARPLINT_CHECKS_NON_INTERLEAVED_BUFFER_WARPPERROW_H
#define WARPLINT_CHECKS_NON_INTERLEAVED_BUFFER_WARPPERROW_H

#include "model/KernelModel.h"
#include "rewrite/Uses.h"

namespace warplint {

/// The lanes share the trips of \p Walk, and lane 0 does what follows it.
SharedRepair giveRowsWarps(const Loop &Walk, const KernelModel &Model,
                           UseClassifier &Uses);

} // namespace warplint

#endif
