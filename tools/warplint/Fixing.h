// `--fix`: tries the edits in every unit that they reach, and then makes them.

#ifndef WARPLINT_TOOLS_FIXING_H
#define WARPLINT_TOOLS_FIXING_H

#include "report/Sources.h"
#include "tools/warplint/Options.h"

namespace warplint {

/// Takes the findings that it fixes out of \p R. With `--fix-diff` it prints
/// the edits instead.
llvm::Error fix(Report &R, const Project &Linted, const Options &Given,
                const Sources &Files, Arguments &Remarks);

} // namespace warplint

#endif
