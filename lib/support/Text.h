// Text as warplint reads and shows it.

#ifndef WARPLINT_SUPPORT_TEXT_H
#define WARPLINT_SUPPORT_TEXT_H

#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace warplint {

/// The words of a command, or any other list of strings.
using Arguments = std::vector<std::string>;

/// \p Text without the byte order mark that an editor may have put first.
llvm::StringRef withoutBom(llvm::StringRef Text);

/// A file without its byte order mark. The error is the system's alone.
llvm::Expected<std::string> readText(const llvm::Twine &Path);

/// Replaces the file in one step.
llvm::Error writeText(const llvm::Twine &Path, llvm::StringRef Text);

/// \p Text with U+FFFD for each byte that is not UTF-8.
std::string asUtf8(llvm::StringRef Text);

/// \p Text with '?' for each control character, so that it stays one line and
/// cannot command a terminal or GitHub's runner.
std::string printable(llvm::StringRef Text);

/// "1 load", or "2,048 loads".
std::string counted(int64_t N, llvm::StringRef Noun);

} // namespace warplint

#endif
