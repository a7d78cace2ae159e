// Has nvcc compile a unit's device code, for what ptxas says of it.

#ifndef WARPLINT_FRONTEND_COMPILE_H
#define WARPLINT_FRONTEND_COMPILE_H

#include "flags/Job.h"

namespace warplint {

/// What decides the result, beside the files that the unit reads.
std::string compileKey(const Job &Unit);

/// Returns the output of `ptxas -v`. It writes only to a temporary folder, and
/// gives up after \p Seconds, unless that is 0.
llvm::Expected<std::string> compileDeviceCode(const Job &Unit,
                                              unsigned Seconds);

} // namespace warplint

#endif
