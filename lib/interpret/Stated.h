// What users state of a kernel, in comments above it or in .warplint.yaml:
//
//   // warplint: typical classes=10 gridDim.x=64
//   // warplint: fixed-layout input

#ifndef WARPLINT_INTERPRET_STATED_H
#define WARPLINT_INTERPRET_STATED_H

#include "model/KernelModel.h"
#include "llvm/Support/Error.h"

namespace warplint {

/// Fills in what the model's launches leave open, and marks its buffers.
/// \p Settings is the value of StatedMacro. Fails if a statement is malformed,
/// or names what the kernel does not have.
llvm::Error applyStated(KernelModel &Model, llvm::StringRef Settings);

} // namespace warplint

#endif
