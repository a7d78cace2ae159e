// The user's Python environment, whose packages hold headers.

#ifndef WARPLINT_FLAGS_ENVIRONMENT_H
#define WARPLINT_FLAGS_ENVIRONMENT_H

#include "flags/NvccFlags.h"

namespace warplint {

struct Environment {
  /// Where Python.h would be.
  std::string PythonHeaders;
  /// Folders such as site-packages, the active one first.
  Arguments Packages;

  /// \p Path in the first of those that has it, or "".
  std::string find(llvm::StringRef Path) const;
};

/// Also looks in the .venv of \p Root. Empty on a machine without Python.
const Environment &environmentFor(llvm::StringRef Root);

} // namespace warplint

#endif
