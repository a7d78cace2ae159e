// The one list of the options that may reach Clang, and of those for ptxas.
//
// Flags come from files in the checkout, which may be a stranger's. Some of
// Clang's start a program or write a file even when it only parses. So whatever
// is not listed as bearing on the parse is dropped.

#ifndef WARPLINT_FLAGS_ALLOWEDFLAGS_H
#define WARPLINT_FLAGS_ALLOWEDFLAGS_H

#include "flags/NvccFlags.h"

namespace warplint {

/// Without it, Clang reads more flags from a file beside the command's
/// compiler.
constexpr llvm::StringLiteral NoConfigFile = "--no-default-config";

struct SortedFlags {
  Arguments Allowed;
  /// Each with its values. Input files are among them.
  Arguments Dropped;
};

SortedFlags sortClangFlags(llvm::ArrayRef<std::string> Flags);

/// Of the value of `-Xptxas`, which nvcc gives to a shell as it is.
bool arePtxasFlagsAllowed(llvm::StringRef Flags);

} // namespace warplint

#endif
