// Loads the project that the command line names.

#ifndef WARPLINT_TOOLS_LOADING_H
#define WARPLINT_TOOLS_LOADING_H

#include "tools/warplint/Options.h"

namespace warplint {

/// Under the settings in `.clang-tidy`, with the cache and with workers.
llvm::Expected<Project> loadProject(const Options &Given);

} // namespace warplint

#endif
