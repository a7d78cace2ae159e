// Which of a project's files a unit includes, without parsing it.

#ifndef WARPLINT_PROJECT_INCLUDES_H
#define WARPLINT_PROJECT_INCLUDES_H

#include "project/NvccFlags.h"
#include "project/Overlay.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace warplint {

/// The folders that \p Flags name for headers that are not the system's.
Arguments userFolders(llvm::ArrayRef<std::string> Flags,
                      llvm::StringRef Directory);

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

  /// The same with only \p Folders to search. With \p Likely, it leaves out
  /// what is under an `#if`, unless that takes in the rest of its file.
  llvm::StringSet<> closureIn(llvm::StringRef File, const Arguments &Folders,
                              bool Likely);

  /// The header that \p File includes before it has any effect of its own, the
  /// one that this header starts with, and so on. Including a guarded one
  /// earlier changes nothing.
  Arguments leadingHeaders(llvm::StringRef File, const Arguments &Flags,
                           llvm::StringRef Directory);

  /// The names of the system headers that \p File is likely to include, itself
  /// or through the user's headers.
  Arguments likelyLibraries(llvm::StringRef File, const Arguments &Flags,
                            llvm::StringRef Directory);

  /// The same for the guarded headers of libraries that the project keeps in a
  /// folder such as third_party, and names with `-I`.
  Arguments likelyVendored(llvm::StringRef File, const Arguments &Flags,
                           llvm::StringRef Directory);

  /// \p Name starts with its quote or bracket. "" if it is not found.
  std::string resolve(llvm::StringRef Name, llvm::StringRef From,
                      const Arguments &Folders);

  size_t sizeOf(llvm::StringRef File) { return scan(File).Bytes; }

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

  /// Whether \p Header starts as one does that may be included twice.
  bool isGuarded(llvm::StringRef Header) { return scan(Header).Guarded; }

private:
  struct Scanned {
    /// Each starts with its quote or bracket.
    Arguments Names;
    /// Those that are under no condition but the file's guard.
    Arguments Certain;
    /// Those, and the ones under conditions that last to the file's end.
    Arguments Likely;
    size_t Bytes = 0;
    bool StartsWithInclude = false;
    bool Guarded = false;
    /// It has `#pragma once`, perhaps after other lines.
    bool Once = false;
  };

  const Scanned &scan(llvm::StringRef File);

  /// Of the likely includes of \p File and the user's headers, the names that
  /// \p Accept takes. It is given the name, its includer and its file, if any.
  Arguments
  likelyNames(llvm::StringRef File, const Arguments &Folders,
              llvm::function_ref<bool(llvm::StringRef, llvm::StringRef,
                                      llvm::StringRef)>
                  Accept);

  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Disk;
  llvm::StringMap<Scanned> Files;
  llvm::StringMap<std::string> Resolved;
};

} // namespace warplint

#endif
