// A kernel's model and what its accesses cost, for a person to read.

#ifndef WARPLINT_ENGINE_DUMP_H
#define WARPLINT_ENGINE_DUMP_H

#include "model/KernelModel.h"
#include "llvm/Support/raw_ostream.h"

namespace warplint {

void dumpKernel(const KernelModel &Model, const Gpu &On,
                llvm::raw_ostream &Out);

} // namespace warplint

#endif
