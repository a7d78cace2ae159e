// What a run says on stderr, beside its findings.

#ifndef WARPLINT_TOOLS_SUMMARY_H
#define WARPLINT_TOOLS_SUMMARY_H

#include "finding/Sources.h"
#include "tools/warplint/Options.h"

namespace warplint {

/// The one line to say about a toolkit that is missing or lacks a part, or "".
std::string toolkitNotice(const Toolkit &Cuda);

/// Says what was not analysed or not shown, then \p Remarks, then the totals.
/// A run that passes takes one line, and one more for all that was not seen.
void printSummary(const Report &R, llvm::ArrayRef<Finding> Hidden,
                  const Project &Linted, const Arguments &Remarks,
                  const Options &Given, const Sources &Files);

/// One line of warplint's own, on stderr.
void say(const llvm::Twine &Line);

} // namespace warplint

#endif
