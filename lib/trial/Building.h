// Compiles one unit with edits that are in no file of the user's.

#ifndef WARPLINT_TRIAL_BUILDING_H
#define WARPLINT_TRIAL_BUILDING_H

#include "flags/Job.h"
#include "frontend/Overlay.h"

namespace warplint {

/// The cubin for a GPU of \p Architecture, such as 90.
llvm::Expected<std::string> buildCubin(const Job &Unit, const Overlay &Edited,
                                       unsigned Architecture, unsigned Seconds);

/// That of a trial's own kernels, by the nvcc of \p Like.
llvm::Expected<std::string> buildHelpers(const Job &Like, unsigned Architecture,
                                         unsigned Seconds);

} // namespace warplint

#endif
