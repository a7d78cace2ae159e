// Lays out edited lines as the project's .clang-format asks.

#ifndef WARPLINT_APPLY_FORMATTING_H
#define WARPLINT_APPLY_FORMATTING_H

#include "apply/Rewrite.h"

namespace warplint {

/// Leaves \p Change as it is if no style applies to \p Path.
void formatEdits(llvm::StringRef Path, Rewrite &Change);

} // namespace warplint

#endif
