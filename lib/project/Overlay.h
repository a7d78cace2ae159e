// The project's files as they were, or as they would be after a fix.

#ifndef WARPLINT_PROJECT_OVERLAY_H
#define WARPLINT_PROJECT_OVERLAY_H

#include "llvm/Support/VirtualFileSystem.h"
#include <map>

namespace warplint {

/// By canonical path, the text that stands in for a file. No text hides it.
using Overlay = std::map<std::string, std::optional<std::string>>;

/// The real file system under \p Texts, with a working directory of its own.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
fileSystemWith(const Overlay &Texts);

} // namespace warplint

#endif
