// Loads the project that the command line names.

#ifndef WARPLINT_DRIVER_LOADING_H
#define WARPLINT_DRIVER_LOADING_H

#include "driver/RunOptions.h"

namespace warplint {

/// Under the settings in `.clang-tidy`, with the cache and with workers.
llvm::Expected<Project> loadProject(const RunOptions &Given);

} // namespace warplint

#endif
