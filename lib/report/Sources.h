// How the user's files and their text are shown.

#ifndef WARPLINT_REPORT_SOURCES_H
#define WARPLINT_REPORT_SOURCES_H

#include "report/Report.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/SourceMgr.h"

namespace warplint {

/// \p Text with U+FFFD for each byte that is not UTF-8.
std::string asUtf8(llvm::StringRef Text);

/// \p Text with '?' for each control character, so that it stays one line and
/// cannot command a terminal or GitHub's runner.
std::string printable(llvm::StringRef Text);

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
