// One kernel's name, as Clang, nvcc and Nsight Compute each spell it.

#ifndef WARPLINT_RECORD_KERNELNAMES_H
#define WARPLINT_RECORD_KERNELNAMES_H

#include "llvm/ADT/StringRef.h"

namespace warplint {

/// "k" for "void <unnamed>::k<(int)4>(float *)".
std::string plainKernelName(llvm::StringRef Demangled);

/// "k<4>" for that: its instantiation, without what those spell differently.
std::string instantiationKey(llvm::StringRef Demangled);

/// "ns::k<float>" for "void ns::k<float>(float*)"; "ns::k<...>" if that is
/// long.
std::string shortKernelName(llvm::StringRef Demangled);

} // namespace warplint

#endif
