// Runs blocks of a kernel until each access and barrier has been reached, and
// collects the bugs that they show.

#ifndef WARPLINT_PROVE_BUGSEARCH_H
#define WARPLINT_PROVE_BUGSEARCH_H

#include "prove/Witness.h"

namespace warplint {

bool hasSync(llvm::ArrayRef<Sync> Among, SyncKind Kind);

/// Whether its threads share memory or wait for one another.
bool threadsCooperate(const KernelModel &Model);
/// Whether it has an access that a run could find out of bounds, apart from
/// those to shared memory.
bool mayOverrun(const KernelModel &Model, const BlockSetup &Setup);
/// Why races and skipped barriers cannot be looked for; "" if they can.
llvm::StringRef obstacleToRuns(const KernelModel &Model);

/// \p Model is exact. Adds to \p Work what was done, in operations on one
/// thread.
Witnesses searchForBugs(const KernelModel &Model, const BlockSetup &Setup,
                        int64_t &Work);

} // namespace warplint

#endif
