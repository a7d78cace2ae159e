// The edit that lets a warp add up its terms before one lane makes the atomic.

#ifndef WARPLINT_CHECKS_ATOMIC_CONTENTION_REDUCE_H
#define WARPLINT_CHECKS_ATOMIC_CONTENTION_REDUCE_H

#include "checks/atomic-contention/Contention.h"
#include "rewrite/Uses.h"

namespace warplint {

/// It is right whichever lanes are active, and wherever each of them adds.
SharedRepair reduceInWarp(const Contention &C, const KernelModel &Model,
                          UseClassifier &Uses);

} // namespace warplint

#endif
