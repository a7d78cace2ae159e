// Runs tasks in child processes, so that one that dies takes no other with it.

#ifndef WARPLINT_SUPPORT_WORKERS_H
#define WARPLINT_SUPPORT_WORKERS_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>

namespace warplint {

struct WorkerLimits {
  unsigned Processes = 1;
  /// For each task; 0 is no limit.
  unsigned Seconds = 0, MemoryMiB = 0;
};

/// Calls \p Task for each index below \p Count in a process of its own. Calls
/// \p Done here, as each ends, with its result or with how it died. No child
/// outlives this process.
void runWorkers(
    size_t Count, const WorkerLimits &Limits,
    llvm::function_ref<std::string(size_t)> Task,
    llvm::function_ref<void(size_t, llvm::Expected<std::string>)> Done);

/// The same for tasks that wait for others. \p Next names one that can start,
/// if there is any. This ends when there is none and none is running.
void runWorkers(
    llvm::function_ref<std::optional<size_t>()> Next,
    const WorkerLimits &Limits, llvm::function_ref<std::string(size_t)> Task,
    llvm::function_ref<void(size_t, llvm::Expected<std::string>)> Done);

} // namespace warplint

#endif
