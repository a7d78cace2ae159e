// A kernel's time in one launch, as written and with some remedies.

#ifndef WARPLINT_COST_ESTIMATOR_H
#define WARPLINT_COST_ESTIMATOR_H

#include "ast/WrittenCode.h"
#include "cost/Remedy.h"
#include "cost/Time.h"

namespace warplint {

/// The GPU of the architecture that the unit is compiled for.
const Gpu &gpuOf(const WrittenCode &Unit);

class Estimator {
public:
  Estimator(const KernelModel &Model, Configuration Config, const Gpu &On)
      : Model(Model), Config(std::move(Config)), On(On) {}

  Time time(llvm::ArrayRef<const Remedy *> Changes = {});
  const Workload &written() const { return workloadOf(Model, Config); }
  /// Whether the grid or some loop's length is a guess.
  bool assumesSizes() const;
  /// What the launch does not fix, each as in "a grid that fills the GPU".
  std::vector<std::string> assumptions();

  const KernelModel &Model;
  const Configuration Config;
  const Gpu &On;

private:
  std::optional<Time> AsWritten;
};

} // namespace warplint

#endif
