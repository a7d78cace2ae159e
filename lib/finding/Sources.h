// How the user's files and their text are shown.

#ifndef WARPLINT_FINDING_SOURCES_H
#define WARPLINT_FINDING_SOURCES_H

#include "finding/Report.h"
#include "support/Text.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/SourceMgr.h"

namespace warplint {

/// \p File relative to \p Folder, if it lies below it.
std::string relativeTo(llvm::StringRef File, llvm::StringRef Folder);

class Sources {
public:
  explicit Sources(std::string WorkingDirectory)
      : Root(std::move(WorkingDirectory)) {}

  const std::string &root() const { return Root; }
  std::string path(llvm::StringRef File) const {
    return relativeTo(File, Root);
  }
  /// "file:line:column"
  std::string place(const Location &At) const;
  /// All of \p File; "" if it cannot be read.
  llvm::StringRef text(llvm::StringRef File);
  /// The line that \p At is on, without its ending; "" if it cannot be read.
  llvm::StringRef line(const Location &At);
  /// The column of \p At in characters instead of bytes.
  unsigned characterColumn(const Location &At);

private:
  unsigned idOf(llvm::StringRef File);

  std::string Root;
  llvm::SourceMgr Buffers;
  llvm::StringMap<unsigned> Ids;
};

} // namespace warplint

#endif
