// How the working tree differs from a git revision.

#ifndef WARPLINT_GATE_CHANGES_H
#define WARPLINT_GATE_CHANGES_H

#include "finding/Report.h"
#include "llvm/Support/Error.h"
#include <map>
#include <set>

namespace warplint {

class Changes {
public:
  /// What the working tree has gained since it parted from \p Revision,
  /// untracked files included.
  static llvm::Expected<Changes> since(llvm::StringRef Revision);

  /// Whether the line of \p F, or of one of its sites or notes, has changed.
  /// A note that points at one of \p Others does not count.
  bool touch(const Finding &F, const std::set<Location> &Others = {}) const;

  /// The line that \p At had, if it is unchanged.
  unsigned oldLine(const Location &At) const;

  /// What each changed file held, or nothing if it is new. A renamed file is
  /// listed under both names.
  const std::map<std::string, std::optional<std::string>> &oldTexts() const {
    return OldTexts;
  }
  /// Where each changed symbolic link led.
  const std::map<std::string, std::string> &oldLinks() const {
    return OldLinks;
  }
  /// The name that \p File has now.
  std::string newName(const std::string &File) const;

private:
  struct Hunk {
    unsigned First = 0, Last = 0;
    /// The lines after it are this much further down than they were.
    int Shift = 0;
  };

  llvm::Error addRepository(const std::string &Root, llvm::StringRef Base);
  /// Reads `git diff -U0 --no-prefix`, whose paths start at \p Root.
  void addDiff(llvm::StringRef Diff, llvm::StringRef Root);
  /// Reads `git diff --raw -z`.
  llvm::Error addOldTexts(llvm::StringRef Listing, const std::string &Root);
  bool touch(const Location &At) const;

  std::map<std::string, std::vector<Hunk>> Lines;
  std::map<std::string, std::optional<std::string>> OldTexts;
  std::map<std::string, std::string> Renamed, OldLinks;
};

} // namespace warplint

#endif
