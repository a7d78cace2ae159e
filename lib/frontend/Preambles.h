// Builds the preambles that units share, while other units are linted.

#ifndef WARPLINT_FRONTEND_PREAMBLES_H
#define WARPLINT_FRONTEND_PREAMBLES_H

#include "frontend/Preamble.h"
#include "support/Workers.h"

namespace warplint {

/// Calls \p Task and \p Done for each of \p Units, as runWorkers does, once its
/// preamble is in \p Store. Without a store, the preamble is empty.
void runWithPreambles(
    llvm::ArrayRef<const Job *> Units, Cache *Store, const WorkerLimits &Limits,
    llvm::function_ref<std::string(size_t, const Preamble &)> Task,
    llvm::function_ref<void(size_t, llvm::Expected<std::string>)> Done);

} // namespace warplint

#endif
