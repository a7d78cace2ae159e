// Asks git, without letting it write to the repository.

#ifndef WARPLINT_GATE_GIT_H
#define WARPLINT_GATE_GIT_H

#include "llvm/Support/Error.h"

namespace warplint {

/// What the command prints. The error quotes git.
llvm::Expected<std::string> git(llvm::StringRef Folder,
                                llvm::ArrayRef<llvm::StringRef> Words);

} // namespace warplint

#endif
