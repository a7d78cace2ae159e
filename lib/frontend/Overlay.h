// The project's files as they were, or as they would be after a fix.

#ifndef WARPLINT_FRONTEND_OVERLAY_H
#define WARPLINT_FRONTEND_OVERLAY_H

#include "llvm/Support/VirtualFileSystem.h"
#include <map>

namespace warplint {

/// Each path is in a canonical folder.
struct Overlay {
  /// The text that stands in for a file or a link. No text hides it.
  std::map<std::string, std::optional<std::string>> Texts;
  /// Where a symbolic link leads instead.
  std::map<std::string, std::string> Links;

  bool empty() const { return Texts.empty() && Links.empty(); }
};

/// The real file system under \p Changed, with a working directory of its own.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
fileSystemWith(const Overlay &Changed);

} // namespace warplint

#endif
