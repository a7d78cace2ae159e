// Keeps an output option from replacing a file of the user's.

#ifndef WARPLINT_TOOLS_OUTPUTS_H
#define WARPLINT_TOOLS_OUTPUTS_H

#include "tools/warplint/Options.h"

namespace warplint {

/// Fails if \p Path is a source file, is read-only, or is no regular file.
llvm::Error checkOutput(llvm::StringRef Option, llvm::StringRef Path);

/// Checks all that a run would write, before it starts.
llvm::Error checkOutputs(const Options &Given);

/// Fails unless \p Path is a record, or a new file in a folder that can be
/// written.
llvm::Error checkRecordOutput(llvm::StringRef Path);

/// The page of `--html`, if one is wanted.
llvm::Error writePage(const Report &R, const Options &Given, Sources &Files);

} // namespace warplint

#endif
