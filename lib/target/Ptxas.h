// What ptxas says of the kernels that it has compiled.

#ifndef WARPLINT_TARGET_PTXAS_H
#define WARPLINT_TARGET_PTXAS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"

namespace warplint {

struct Compiled {
  /// Of a thread. The frame includes those of the functions that are called.
  int64_t Registers = 0, FrameBytes = 0;
  /// The bytes that its spill instructions move, each counted once.
  int64_t SpillStores = 0, SpillLoads = 0;
  /// In a function that is compiled apart, whose registers are not given.
  bool CalleeSpills = false;
};

/// Each by its comparableName.
struct CompiledFunctions {
  llvm::StringMap<Compiled> Kernels;
  /// With `-rdc`, a function that is not inlined has a frame of its own.
  llvm::StringMap<Compiled> Callees;

  bool empty() const { return Kernels.empty(); }
  /// With what it takes to call the functions \p Called. Their frames are added
  /// up, as if each called the next.
  std::optional<Compiled> kernel(llvm::StringRef Name,
                                 llvm::ArrayRef<std::string> Called) const;
};

/// What is the same in nvcc's and in Clang's mangled name for one kernel.
std::string comparableName(llvm::StringRef Mangled);

/// Reads the output of `ptxas -v`. If the code is not \p Relocatable, a kernel
/// is followed by its own copy of each function that it calls.
CompiledFunctions parsePtxasLog(llvm::StringRef Log, bool Relocatable);

} // namespace warplint

#endif
