// File names as the project compares them.

#ifndef WARPLINT_PROJECT_PATHS_H
#define WARPLINT_PROJECT_PATHS_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace warplint {

std::string absolutePath(llvm::StringRef Path, llvm::StringRef Directory);

/// Absolute, and without symbolic links if the file exists.
std::string canonicalPath(llvm::StringRef Path,
                          llvm::StringRef Directory = ".");

/// Both must be canonical. A path is below itself.
bool isBelow(llvm::StringRef Path, llvm::StringRef Folder);

bool isHeader(llvm::StringRef Path);

/// Where the files that are installed with warplint lie.
std::string dataPath(llvm::StringRef Name);

} // namespace warplint

#endif
