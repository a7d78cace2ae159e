// Applies `--checks`, `--min-gain` and `--pedantic` to a unit's stored result.

#ifndef WARPLINT_DRIVER_SELECTION_H
#define WARPLINT_DRIVER_SELECTION_H

#include "driver/RunOptions.h"
#include "finding/Report.h"

namespace warplint {

void selectFindings(Report &R, const RunOptions &Given,
                    llvm::ArrayRef<llvm::StringRef> TurnedOff);

} // namespace warplint

#endif
