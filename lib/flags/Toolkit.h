// Finds the CUDA Toolkit's headers.

#ifndef WARPLINT_FLAGS_TOOLKIT_H
#define WARPLINT_FLAGS_TOOLKIT_H

#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace warplint {

struct Toolkit {
  /// The folder of cuda_runtime.h; empty if there is no toolkit.
  std::string Include;
  /// Its other folders of headers, which are searched first.
  std::vector<std::string> Parts;
  /// What led to it, such as "CUDA_PATH".
  std::string FoundBy;
  unsigned Major = 13, Minor = 0;
  /// Clang's CUDA prelude includes one of cuRAND's headers.
  bool HasCurand = false;

  /// Whether \p Path, which is canonical, is one of its own.
  bool holds(llvm::StringRef Path) const;

  explicit operator bool() const { return !Include.empty(); }
};

/// Tries \p Hint, which is a command's nvcc or toolkit folder, then the
/// environment, nvcc on PATH, the usual folders, and what conda or pip has
/// installed. CUDA_PATH=none stops the search, and so shows what a machine
/// without a toolkit does.
Toolkit findToolkit(llvm::StringRef Hint = "");

} // namespace warplint

#endif
