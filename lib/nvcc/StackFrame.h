// Shares out the stack frame that ptxas reports for a kernel.

#ifndef WARPLINT_NVCC_STACKFRAME_H
#define WARPLINT_NVCC_STACKFRAME_H

#include "nvcc/LocalArrays.h"

namespace warplint {

/// The bytes that spills, copied parameters, `printf` and the maths library may
/// take in the frame that ptxas has reported.
int64_t otherFrameBytes(const KernelModel &Model);

/// Corrects \p Placed by that frame. What the sure arrays leave of it goes to
/// the
/// \p Suspects, the likeliest first.
void reconcileWithPtxasFrame(std::vector<LocalArray> &Placed,
                             std::vector<LocalArray> Suspects,
                             const KernelModel &Model);

} // namespace warplint

#endif
