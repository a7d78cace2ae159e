// Ties a profile's files to the ones that were linted.

#ifndef WARPLINT_CONFIRM_LOCATE_H
#define WARPLINT_CONFIRM_LOCATE_H

#include "confirm/Profile.h"
#include "finding/Sources.h"

namespace warplint {

/// Renames each file in the instructions of \p P to the local file whose path
/// ends most like it, and drops those that have none. Fails if a kernel with a
/// finding was built from other text.
llvm::Error locateFiles(Profile &P, const Report &R, Sources &Files);

} // namespace warplint

#endif
