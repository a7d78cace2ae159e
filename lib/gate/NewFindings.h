// `--diff`: compares the findings with those of an earlier revision.

#ifndef WARPLINT_GATE_NEWFINDINGS_H
#define WARPLINT_GATE_NEWFINDINGS_H

#include "driver/RunOptions.h"
#include "gate/Changes.h"

namespace warplint {

/// Keeps the findings that an edit touches, and those that are new or worse
/// because of an edit somewhere else. \p All are those of \p R before a
/// baseline has held some back.
void keepNewFindings(Report &R, llvm::ArrayRef<Finding> All,
                     const Changes &Changed, const std::string &Revision,
                     const Project &Linted, const RunOptions &Given,
                     Arguments &Remarks);

} // namespace warplint

#endif
