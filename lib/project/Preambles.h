// Builds the preambles that units share, while other units are linted.

#ifndef WARPLINT_PROJECT_PREAMBLES_H
#define WARPLINT_PROJECT_PREAMBLES_H

#include "project/Preamble.h"
#include "project/Workers.h"

namespace warplint {

/// To be tried in order. The last is empty.
using Preambles = std::vector<std::shared_ptr<const Preamble>>;

/// Calls \p Task and \p Done for each of \p Units, as runWorkers does, once its
/// preambles are in \p Store. Without a store, a unit has only the empty one.
void runWithPreambles(
    llvm::ArrayRef<const Job *> Units, Cache *Store, const WorkerLimits &Limits,
    PreprocessorSetup Setup,
    llvm::function_ref<std::string(size_t, const Preambles &)> Task,
    llvm::function_ref<void(size_t, llvm::Expected<std::string>)> Done);

} // namespace warplint

#endif
