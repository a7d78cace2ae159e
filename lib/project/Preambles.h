// Precompiles the headers that many units start with.

#ifndef WARPLINT_PROJECT_PREAMBLES_H
#define WARPLINT_PROJECT_PREAMBLES_H

#include "project/Cache.h"
#include "project/Project.h"
#include "project/Workers.h"

namespace warplint {

struct Preamble {
  /// Of the precompiled header; empty if the unit has none.
  std::string Path;
  /// What it was made from, which a unit that uses it does not read again.
  std::string Manifest;
};

/// The flags of \p Unit that bear on the CUDA prelude. Most search paths do
/// not, and without them more units share one.
Arguments preludeFlags(const Job &Unit);

/// Finds or builds a preamble for each of \p Wanted, which are among \p All. It
/// holds the CUDA prelude and, where several units agree, their first header.
/// Code with errors is never precompiled, so every unit sees its own.
std::vector<Preamble> preparePreambles(llvm::ArrayRef<const Job *> Wanted,
                                       llvm::ArrayRef<Job> All, Cache &Store,
                                       const WorkerLimits &Limits);

} // namespace warplint

#endif
