// Applies fixes to the user's files.

#ifndef WARPLINT_REPORT_REWRITE_H
#define WARPLINT_REPORT_REWRITE_H

#include "report/Report.h"
#include "llvm/Support/Error.h"

namespace warplint {

/// Applies the fixes that are safe, or if \p Unsafe all, and moves the findings
/// that they fix out of \p Findings and into the result. A fix that overlaps
/// an earlier one waits for the next run. Each file is replaced in one step,
/// and none is if one has changed since it was linted.
llvm::Expected<std::vector<Finding>> applyFixes(std::vector<Finding> &Findings,
                                                bool Unsafe);

} // namespace warplint

#endif
