// Tests findings against what the GPU counted.

#ifndef WARPLINT_CONFIRM_VERDICTS_H
#define WARPLINT_CONFIRM_VERDICTS_H

#include "confirm/Profile.h"
#include "finding/Sources.h"

namespace warplint {

/// Gives each finding of \p R a verdict, ranks them, and lists the costly lines
/// that neither they nor \p Unshown cover. The files of \p P must be located.
void judge(Report &R, llvm::ArrayRef<Finding> Unshown, const Profile &P,
           Sources &Files);

} // namespace warplint

#endif
