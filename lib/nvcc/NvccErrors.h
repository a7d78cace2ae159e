// What nvcc rejects and Clang accepts, of the things that a fix could cause.

#ifndef WARPLINT_NVCC_NVCCERRORS_H
#define WARPLINT_NVCC_NVCCERRORS_H

#include "model/KernelModel.h"

namespace warplint {

/// The kernel's `__shared__` variables, each once.
std::vector<const Object *> sharedVariables(const KernelModel &Model);

/// What they take, with the most that aligning them could add.
int64_t staticSharedBytes(llvm::ArrayRef<const Object *> Variables);

/// It may count too many, so only a rise in it means anything.
unsigned countNvccErrors(const KernelModel &Model);

} // namespace warplint

#endif
