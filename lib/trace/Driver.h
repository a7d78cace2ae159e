// What this machine must have for a program to be recorded.

#ifndef WARPLINT_TRACE_DRIVER_H
#define WARPLINT_TRACE_DRIVER_H

#include "llvm/Support/Error.h"

namespace warplint {

struct Injection {
  /// warplint's own library, and the CUPTI that suits the driver.
  std::string Library, Cupti;
};

/// Fails, naming what is missing, without a driver, a GPU or CUPTI.
llvm::Expected<Injection> findInjection();

} // namespace warplint

#endif
