// Live accesses to global memory for which nvcc makes no instruction.

#ifndef WARPLINT_WARP_NEEDLESSACCESSES_H
#define WARPLINT_WARP_NEEDLESSACCESSES_H

#include "model/KernelModel.h"

namespace warplint {

/// Whether \p A loads what a register still holds from an earlier access.
bool isRepeatedLoad(const Access &A, const KernelModel &Model);

/// Whether \p A stores what the thread overwrites before anything can see it.
bool isOverwrittenStore(const Access &A, const KernelModel &Model);

inline bool isNeedless(const Access &A, const KernelModel &Model) {
  return isRepeatedLoad(A, Model) || isOverwrittenStore(A, Model);
}

} // namespace warplint

#endif
