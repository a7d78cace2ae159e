// Gets a report for every unit, from the cache or from a worker.

#ifndef WARPLINT_TOOLS_LINTPROJECT_H
#define WARPLINT_TOOLS_LINTPROJECT_H

#include "report/Report.h"
#include "tools/warplint/Options.h"

namespace warplint {

/// Fails only on wrong settings. A unit that fails says so in the report.
llvm::Expected<Report> lintProject(std::vector<Job> Jobs, const Options &Given);

} // namespace warplint

#endif
