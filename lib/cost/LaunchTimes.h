// A kernel's time over all the launches that a record has of it.

#ifndef WARPLINT_COST_LAUNCHTIMES_H
#define WARPLINT_COST_LAUNCHTIMES_H

#include "cost/Estimator.h"

namespace warplint {

class LaunchTimes {
public:
  LaunchTimes(const KernelModel &Model, const Gpu &On) : Model(Model), On(On) {}

  Estimator &estimatorFor(const Configuration &Config);

  /// The part of the kernel's time that is left after \p Changes: in the launch
  /// of \p In, or if that is recorded, in all that are.
  double remaining(Estimator &In, llvm::ArrayRef<const Remedy *> Changes);

private:
  const KernelModel &Model;
  const Gpu &On;
  std::map<const Launch *, Estimator> Estimators;
};

} // namespace warplint

#endif
