// Gets a report for every unit, from the cache or from a worker.

#ifndef WARPLINT_TOOLS_LINTPROJECT_H
#define WARPLINT_TOOLS_LINTPROJECT_H

#include "project/Overlay.h"
#include "report/Report.h"
#include "tools/warplint/Options.h"

namespace warplint {

/// Fails only on wrong settings. A unit that fails says so in the report.
llvm::Expected<std::vector<Report>>
lintEach(std::vector<Job> Jobs, const Options &Given, const Overlay &Texts);

/// The same, merged.
llvm::Expected<Report> lintProject(std::vector<Job> Jobs, const Options &Given,
                                   const Overlay &Texts = {});

} // namespace warplint

#endif
