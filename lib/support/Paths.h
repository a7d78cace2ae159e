// File names as the project compares them.

#ifndef WARPLINT_SUPPORT_PATHS_H
#define WARPLINT_SUPPORT_PATHS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"
#include <array>
#include <string>
#include <vector>

namespace warplint {

std::string absolutePath(llvm::StringRef Path, llvm::StringRef Directory);

/// Absolute, and without symbolic links if the file exists.
std::string canonicalPath(llvm::StringRef Path,
                          llvm::StringRef Directory = ".");

/// The same, but if \p Path is itself a link, that one is not followed.
std::string linkPath(llvm::StringRef Path, llvm::StringRef Directory = ".");

/// Both must be canonical. A path is below itself.
bool isBelow(llvm::StringRef Path, llvm::StringRef Folder);

bool isHeader(llvm::StringRef Path);

bool isPython(llvm::StringRef Path);

/// The paths in \p Folder, sorted; none if it cannot be read.
std::vector<std::string> entriesOf(const llvm::Twine &Folder);

/// The folders above \p File, nearest first, as far as \p Root.
std::vector<std::string> foldersAbove(llvm::StringRef File,
                                      llvm::StringRef Root = "/");

/// False if \p File cannot be read.
bool mentionsAny(llvm::StringRef File, llvm::ArrayRef<llvm::StringRef> Words);

/// The environment variables from which Clang takes folders of headers.
constexpr std::array IncludeVariables = {"CPATH", "CPLUS_INCLUDE_PATH",
                                         "C_INCLUDE_PATH"};

/// Where the files that are installed with warplint lie.
std::string dataPath(llvm::StringRef Name);

/// The folder whose include/ has Clang's own headers.
const std::string &resourceFolder();

} // namespace warplint

#endif
