// Has nvcc compile a unit's device code.

#ifndef WARPLINT_FRONTEND_COMPILE_H
#define WARPLINT_FRONTEND_COMPILE_H

#include "flags/Job.h"

namespace warplint {

/// What decides the result, beside the files that the unit reads.
std::string compileKey(const Job &Unit);

struct Compilation {
  /// The output of `ptxas -v`.
  std::string Log;
  std::string Cubin;
  /// The files that nvcc has read.
  Arguments Inputs;
};

/// It writes only to a temporary folder, and gives up after \p Seconds, unless
/// that is 0.
llvm::Expected<Compilation> compileDeviceCode(const Job &Unit,
                                              unsigned Seconds);

} // namespace warplint

#endif
