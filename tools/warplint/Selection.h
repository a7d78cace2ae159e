// Applies `--checks`, `--min-gain` and `--pedantic` to a unit's stored result.

#ifndef WARPLINT_TOOLS_WARPLINT_SELECTION_H
#define WARPLINT_TOOLS_WARPLINT_SELECTION_H

#include "report/Report.h"
#include "tools/warplint/Options.h"

namespace warplint {

void selectFindings(Report &R, const Options &Given,
                    llvm::ArrayRef<llvm::StringRef> TurnedOff);

} // namespace warplint

#endif
