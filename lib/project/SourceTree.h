// The files of a project's own.

#ifndef WARPLINT_PROJECT_SOURCETREE_H
#define WARPLINT_PROJECT_SOURCETREE_H

#include "flags/NvccFlags.h"
#include "llvm/ADT/StringMap.h"

namespace warplint {

struct FolderContents {
  /// Sorted. Each is canonical, or a link in a canonical folder.
  Arguments Files;
  /// Links to folders elsewhere, which were not followed.
  Arguments Links;
};

/// The files in \p Folder and below that \p Wanted names. Leaves out hidden
/// folders, CMake's own, and Python environments.
llvm::Expected<FolderContents>
filesIn(llvm::StringRef Folder,
        llvm::function_ref<bool(llvm::StringRef)> Wanted);

/// False if \p Link is seen to have no file below it that \p Wanted names.
bool mayLeadTo(llvm::StringRef Link,
               llvm::function_ref<bool(llvm::StringRef)> Wanted);

/// The top of the project that \p File belongs to: the nearest folder above it
/// that has settings or a repository, or else the widest of \p Usual that holds
/// it, or else its own.
std::string rootOf(llvm::StringRef File, const Arguments &Usual);

/// Finds a project's files by the names that `#include` gives them.
class SourceTree {
public:
  explicit SourceTree(llvm::StringRef Root);

  /// The folders from which \p Name leads to a file. Of several, those that lie
  /// nearest to \p User; and of those, one for each different text.
  Arguments foldersWith(llvm::StringRef Name, llvm::StringRef User) const;

private:
  llvm::StringMap<Arguments> ByName;
};

} // namespace warplint

#endif
