// How often the code that a remedy changes runs, as it is written.

#ifndef WARPLINT_COST_EXECUTIONS_H
#define WARPLINT_COST_EXECUTIONS_H

#include "cost/Remedy.h"

namespace warplint {

struct Executions {
  double PerWarp = 0;
  /// Of the launch. Zero if that or the trips of a loop are assumed.
  double Warps = 0;
};

class ExecutionCounter {
public:
  explicit ExecutionCounter(const Workload &Counts);

  Executions of(const Remedy &Change) const;

private:
  /// By access, array, expression or quotient.
  llvm::DenseMap<const void *, double> Runs;
  double Most = 0, Warps = 0;
};

} // namespace warplint

#endif
