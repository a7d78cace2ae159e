// Runs a command with warplint's library in it, and answers that library.

#ifndef WARPLINT_TRACE_TRACE_H
#define WARPLINT_TRACE_TRACE_H

#include "trace/Driver.h"
#include "trace/LiveKernels.h"

namespace warplint {

/// What `try` adds to `record`.
class TrialPlanner {
public:
  virtual ~TrialPlanner() = default;

  /// The plain names of all kernels for which `hasEdits` may hold.
  virtual Arguments editedKernels() const = 0;
  virtual bool hasEdits(const LiveKernel &K) const = 0;
  /// The program waits for it.
  virtual wire::TrialPlan plan(const LiveKernel &K,
                               const wire::TrialRequest &Asked) = 0;
  virtual void tried(const wire::Outcome &Found, LiveKernel::RowKey Row) = 0;
};

struct TraceOptions {
  Arguments Command;
  Injection With;
  bool OutputToErrors = false, Quiet = false;
};

struct TraceResult {
  /// The command's.
  int Status = 0;
  bool Interrupted = false;
  /// Why some processes were not recorded.
  Arguments Troubles;
};

llvm::Expected<TraceResult> traceCommand(const TraceOptions &Given,
                                         LiveKernels &Kernels,
                                         TrialPlanner *Trials = nullptr);

} // namespace warplint

#endif
