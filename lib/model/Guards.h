// What the form of a branch says about how often it is taken.

#ifndef WARPLINT_MODEL_GUARDS_H
#define WARPLINT_MODEL_GUARDS_H

#include "model/KernelModel.h"

namespace warplint {

/// Whether a thread that gets to \p P leaves \p L in the same trip, as it does
/// before a `break`.
bool precedesExit(const Point &P, const Loop &L);

/// That, or \p P lies under a test such as `hits == 0` or `i == n - 1`, of a
/// variable that \p L only counts up.
bool runsOnceIn(const Point &P, const Loop &L);

/// Whether \p L takes the few elements that whole vectors or steps leave over,
/// as it does from `n / 4 * 4` up to `n`. A test of alignment is taken to pass.
bool isRemainderLoop(const Loop &L);

/// Whether lanes of one warp may disagree on a condition on the way to \p P.
bool mayDiverge(const Point &P, const KernelModel &Model);

/// Whether a block barrier lies between two Orders.
bool hasBarrier(const KernelModel &Model, unsigned From, unsigned To);

} // namespace warplint

#endif
