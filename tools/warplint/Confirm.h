// The part of `warplint confirm` that follows linting.

#ifndef WARPLINT_TOOLS_CONFIRM_H
#define WARPLINT_TOOLS_CONFIRM_H

#include "confirm/Ncu.h"
#include "report/Sources.h"
#include "tools/warplint/Options.h"

namespace warplint {

/// The kernels that have findings, in the program that \p Given names.
ProfileRequest profileRequest(const Report &R, const Options &Given);

/// Reads or takes the profile, and judges \p R by it. \p Unshown are the
/// findings that were left out. Adds the count of each verdict to \p Remarks.
llvm::Error confirm(Report &R, llvm::ArrayRef<Finding> Unshown,
                    const Options &Given, Sources &Files, Arguments &Remarks);

} // namespace warplint

#endif
