// Finds the C++ library of nvcc's host compiler, without running either.

#ifndef WARPLINT_FLAGS_HOSTLIBRARY_H
#define WARPLINT_FLAGS_HOSTLIBRARY_H

#include "flags/NvccFlags.h"

namespace warplint {

/// The flags that give Clang the headers of the GCC at \p Compiler, which is a
/// value of `-ccbin`, or empty for nvcc's default. None if it has no headers.
Arguments hostLibraryFlags(llvm::StringRef Compiler, llvm::StringRef Directory);

} // namespace warplint

#endif
