// A kernel's by-value parameters that nvcc copies to local memory. It reads the
// others where they are, in constant memory.

#ifndef WARPLINT_NVCC_PARAMETERCOPIES_H
#define WARPLINT_NVCC_PARAMETERCOPIES_H

#include "nvcc/LocalArrays.h"

namespace warplint {

struct ParameterCopy : LocalArray {
  /// The first write to the parameter.
  const Assignment *Written = nullptr;
};

const std::vector<ParameterCopy> &parameterCopiesOf(const KernelModel &Model);

} // namespace warplint

#endif
