// Which of a project's files a unit includes, without parsing it.

#ifndef WARPLINT_PROJECT_INCLUDES_H
#define WARPLINT_PROJECT_INCLUDES_H

#include "project/NvccFlags.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace warplint {

/// Reads `#include` lines and nothing else, so it follows every branch of an
/// `#if` and cannot follow a macro.
class IncludeScanner {
public:
  /// The canonical paths of what \p File includes, directly or not.
  llvm::StringSet<> closure(llvm::StringRef File, const Arguments &Flags,
                            llvm::StringRef Directory);

  /// The header that \p File includes before it has any effect of its own, the
  /// one that this header starts with, and so on. Each is guarded, so that
  /// including it earlier changes nothing.
  Arguments leadingHeaders(llvm::StringRef File, const Arguments &Flags,
                           llvm::StringRef Directory);

private:
  struct Scanned {
    /// Each starts with its quote or bracket.
    Arguments Names;
    bool StartsWithInclude = false;
    bool Guarded = false;
  };

  const Scanned &scan(llvm::StringRef File);
  std::string resolve(llvm::StringRef Name, llvm::StringRef From,
                      const Arguments &Folders);

  llvm::StringMap<Scanned> Files;
  llvm::StringMap<std::string> Resolved;
};

} // namespace warplint

#endif
