// Prints fixes as a patch.

#ifndef WARPLINT_APPLY_UNIFIEDDIFF_H
#define WARPLINT_APPLY_UNIFIEDDIFF_H

#include "apply/Rewrite.h"
#include "llvm/Support/raw_ostream.h"

namespace warplint {

/// For `git apply` or `patch -p1`, run in \p Folder.
void printUnifiedDiff(const Rewrites &Files, llvm::StringRef Folder,
                      llvm::raw_ostream &Out);

} // namespace warplint

#endif
