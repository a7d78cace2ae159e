// A kernel's model and what its accesses cost, for a person or a script to
// read.

#ifndef WARPLINT_ENGINE_DUMP_H
#define WARPLINT_ENGINE_DUMP_H

#include "engine/Locator.h"
#include "model/KernelModel.h"
#include "llvm/Support/raw_ostream.h"

namespace warplint {

void dumpKernel(const KernelModel &Model, const Gpu &On,
                llvm::raw_ostream &Out);

/// As one JSON object, what nvcc is expected to make of each line.
void dumpInstructions(const KernelModel &Model, llvm::StringRef Unit,
                      Locator &Places, llvm::raw_ostream &Out);

} // namespace warplint

#endif
