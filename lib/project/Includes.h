// Which of a project's files a unit includes, without parsing it.

#ifndef WARPLINT_PROJECT_INCLUDES_H
#define WARPLINT_PROJECT_INCLUDES_H

#include "project/NvccFlags.h"
#include "project/Overlay.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include <set>

namespace warplint {

/// Reads `#include` lines and nothing else, so it follows every branch of an
/// `#if` and cannot follow a macro.
///
/// Clang's dependency scanner is not used because it preprocesses each unit,
/// with the toolkit's and the C++ library's headers. On ggml that takes ten
/// times as long as a whole run from the cache. Nor can it say which includes
/// are unconditional, which decides what may be precompiled.
class IncludeScanner {
public:
  explicit IncludeScanner(const Overlay &Texts = {})
      : Disk(fileSystemWith(Texts)) {}

  /// The canonical paths of what \p File includes, directly or not.
  llvm::StringSet<> closure(llvm::StringRef File, const Arguments &Flags,
                            llvm::StringRef Directory);

  /// The header that \p File includes before it has any effect of its own, the
  /// one that this header starts with, and so on. Including a guarded one
  /// earlier changes nothing.
  Arguments leadingHeaders(llvm::StringRef File, const Arguments &Flags,
                           llvm::StringRef Directory);

  /// The names of the system headers that \p File includes outside any `#if`,
  /// itself or through the user's headers.
  std::set<std::string> certainLibraries(llvm::StringRef File,
                                         const Arguments &Flags,
                                         llvm::StringRef Directory);

  struct Directive {
    /// Without its quotes or brackets.
    std::string Name;
    std::string From;
    bool Quoted = false;
    /// It is under no `#if` in its own file.
    bool Certain = false;
  };

  /// What \p File includes, itself or through the user's headers, that is not
  /// one of those. In the order of a parse.
  std::vector<Directive> foreignIncludes(llvm::StringRef File,
                                         const Arguments &Flags,
                                         llvm::StringRef Directory);

  /// The macros that \p File itself defines or undefines.
  llvm::ArrayRef<std::string> macros(llvm::StringRef File) {
    return scan(File).Macros;
  }

  /// Whether \p Header starts as one does that may be included twice.
  bool isGuarded(llvm::StringRef Header) { return scan(Header).Guarded; }

private:
  struct Scanned {
    /// Each starts with its quote or bracket.
    Arguments Names;
    /// Those that are under no condition but the file's guard.
    Arguments Certain;
    Arguments Macros;
    bool StartsWithInclude = false;
    bool Guarded = false;
  };

  const Scanned &scan(llvm::StringRef File);
  std::string resolve(llvm::StringRef Name, llvm::StringRef From,
                      const Arguments &Folders);

  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Disk;
  llvm::StringMap<Scanned> Files;
  llvm::StringMap<std::string> Resolved;
};

} // namespace warplint

#endif
