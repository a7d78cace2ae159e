// Gets a report for every unit, from the cache or from a worker.

#ifndef WARPLINT_DRIVER_LINTPROJECT_H
#define WARPLINT_DRIVER_LINTPROJECT_H

#include "driver/RunOptions.h"
#include "finding/Report.h"
#include "frontend/Overlay.h"

namespace warplint {

/// Fails only on wrong settings. A unit that fails says so in the report.
llvm::Expected<std::vector<Report>>
lintEach(std::vector<Job> Jobs, const RunOptions &Given, const Overlay &Texts);

/// The same, merged.
llvm::Expected<Report> lintProject(std::vector<Job> Jobs,
                                   const RunOptions &Given,
                                   const Overlay &Texts = {});

} // namespace warplint

#endif
