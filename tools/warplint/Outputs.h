// Keeps an output option from replacing a file of the user's.

#ifndef WARPLINT_TOOLS_OUTPUTS_H
#define WARPLINT_TOOLS_OUTPUTS_H

#include "tools/warplint/Options.h"

namespace warplint {

/// Fails if \p Path is a source file, is read-only, or is no regular file.
llvm::Error checkOutput(llvm::StringRef Option, llvm::StringRef Path);

/// Checks all that a run would write, before it starts.
llvm::Error checkOutputs(const Options &Given);

} // namespace warplint

#endif
