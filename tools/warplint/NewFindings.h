// `--diff`: compares the findings with those of an earlier revision.

#ifndef WARPLINT_TOOLS_NEWFINDINGS_H
#define WARPLINT_TOOLS_NEWFINDINGS_H

#include "report/Changes.h"
#include "tools/warplint/Options.h"

namespace warplint {

/// Keeps the findings that an edit touches, and those that are new or worse
/// because of an edit somewhere else. \p All are those of \p R before a
/// baseline has held some back.
void keepNewFindings(Report &R, llvm::ArrayRef<Finding> All,
                     const Changes &Changed, const Project &Linted,
                     const Options &Given, Arguments &Remarks);

} // namespace warplint

#endif
