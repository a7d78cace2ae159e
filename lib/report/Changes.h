// The lines that differ from a git revision.

#ifndef WARPLINT_REPORT_CHANGES_H
#define WARPLINT_REPORT_CHANGES_H

#include "report/Report.h"
#include "llvm/Support/Error.h"
#include <map>

namespace warplint {

class Changes {
public:
  /// What the working tree has gained since it parted from \p Revision,
  /// untracked files included.
  static llvm::Expected<Changes> since(llvm::StringRef Revision);

  /// Reads `git diff -U0 --no-prefix`, whose paths start at \p Root.
  void addDiff(llvm::StringRef Diff, llvm::StringRef Root);

  /// Whether the line of \p F, or of one of its sites or notes, has changed.
  bool touch(const Finding &F) const;

private:
  bool touch(const Location &At) const;

  /// By file, the first and last line of each changed stretch.
  std::map<std::string, std::vector<std::pair<unsigned, unsigned>>> Lines;
};

} // namespace warplint

#endif
