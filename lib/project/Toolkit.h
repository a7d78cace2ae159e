// Finds the CUDA Toolkit's headers.

#ifndef WARPLINT_PROJECT_TOOLKIT_H
#define WARPLINT_PROJECT_TOOLKIT_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace warplint {

struct Toolkit {
  /// The folder of cuda_runtime.h; empty if there is no toolkit.
  std::string Include;
  /// What led to it, such as "CUDA_PATH".
  std::string FoundBy;
  unsigned Major = 13, Minor = 0;
  /// Clang's CUDA prelude includes one of cuRAND's headers.
  bool HasCurand = false;

  explicit operator bool() const { return !Include.empty(); }
};

/// Tries \p Hint, which is a command's nvcc or toolkit folder, then the
/// environment, nvcc on PATH, and the usual folders. CUDA_PATH=none stops the
/// search, and so shows what a machine without a toolkit does.
Toolkit findToolkit(llvm::StringRef Hint = "");

} // namespace warplint

#endif
