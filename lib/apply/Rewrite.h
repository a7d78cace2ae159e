// Applies fixes to the user's files.

#ifndef WARPLINT_APPLY_REWRITE_H
#define WARPLINT_APPLY_REWRITE_H

#include "finding/Report.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace warplint {

struct Rewrite {
  std::string Before;
  /// In the order of the text.
  std::vector<Edit> Edits;

  /// The text from \p Begin to \p End, with the edits that start in it.
  std::string after(size_t Begin = 0, size_t End = std::string::npos) const;
};

/// By file.
using Rewrites = std::map<std::string, Rewrite>;

/// The findings whose fix is safe, or if \p Unsafe all that have one. A fix
/// that overlaps an earlier one, or shares a kernel with one of the whole
/// kernel, waits for the next pass.
std::vector<Finding *> chooseFixes(std::vector<Finding> &Findings, bool Unsafe);

/// Fails if a file has changed since it was linted.
llvm::Expected<Rewrites> planRewrites(llvm::ArrayRef<Finding *> Fixed);

/// Even for root, a file that nobody may write is read-only.
bool isReadOnly(llvm::StringRef Path);

/// Replaces no file if one is read-only.
llvm::Error writeRewrites(const Rewrites &Files);

} // namespace warplint

#endif
