// What an atomic does, and whether its result is used.

#ifndef WARPLINT_MODEL_ATOMICS_H
#define WARPLINT_MODEL_ATOMICS_H

#include "model/KernelModel.h"

namespace warplint {

/// The live atomic additions to known memory whose results nothing uses. Each
/// may be put off, and joined with others.
const std::vector<const Access *> &atomicSumsOf(const KernelModel &Model);

/// Whether the effect at \p P is no more than an atomic, which any thread may
/// make.
bool isAtomic(const Point &P, const KernelModel &Model);

/// Whether it only ends the kernel, as a failed assertion does.
bool isTrap(const Point &P, const KernelModel &Model);

/// Whether \p A is the atomicCAS of a loop that tries again with the value that
/// it has found. That of a lock expects a constant.
bool isCasUpdate(const Access &A);

} // namespace warplint

#endif
