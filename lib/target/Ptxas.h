// What ptxas says of the kernels that it has compiled.

#ifndef WARPLINT_TARGET_PTXAS_H
#define WARPLINT_TARGET_PTXAS_H

#include "llvm/ADT/StringMap.h"

namespace warplint {

struct Compiled {
  /// Of a thread. The frame includes those of the functions that are called.
  int64_t Registers = 0, FrameBytes = 0;
  /// The bytes that its spill instructions move, each counted once.
  int64_t SpillStores = 0, SpillLoads = 0;
};

/// By comparableName.
using CompiledKernels = llvm::StringMap<Compiled>;

/// What is the same in nvcc's and in Clang's mangled name for one kernel.
std::string comparableName(llvm::StringRef Mangled);

/// Reads the output of `ptxas -v`.
CompiledKernels parsePtxasLog(llvm::StringRef Log);

} // namespace warplint

#endif
