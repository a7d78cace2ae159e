// The findings that a project has decided to live with.

#ifndef WARPLINT_REPORT_BASELINE_H
#define WARPLINT_REPORT_BASELINE_H

#include "report/Report.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include <map>

namespace warplint {

std::string fingerprint(llvm::ArrayRef<std::string> Parts);

/// Names each finding by what a baseline knows of it, with its path taken from
/// \p Root, and by its rank among those that agree in that.
void assignFingerprints(Report &R, llvm::StringRef Root);

/// Knows a finding by names and never by position or text, so it outlasts
/// moved and reformatted code. Paths are relative to its own folder.
class Baseline {
public:
  struct Key {
    std::string File, Function, Check, Subject;

    auto fields() const { return std::tie(File, Function, Check, Subject); }
    bool operator<(const Key &Other) const { return fields() < Other.fields(); }
  };

  /// \p Folder is canonical.
  explicit Baseline(std::string Folder) : Folder(std::move(Folder)) {}

  llvm::Error parse(llvm::StringRef Text);
  std::string print() const;

  void add(const Finding &F) { ++Counts[keyOf(F)]; }
  /// Removes the findings that are listed, and the entries that they use up.
  /// Returns how many. Of findings alike, those that \p Changed go last.
  unsigned absorb(std::vector<Finding> &Findings,
                  llvm::function_ref<bool(const Finding &)> Changed);
  /// Removes the entries for which \p Drop holds.
  void erase(llvm::function_ref<bool(const Key &)> Drop);

  const std::map<Key, unsigned> &entries() const { return Counts; }
  std::string pathOf(const Key &Entry) const;
  Key keyOf(const Finding &F) const;

private:
  std::string Folder;
  std::map<Key, unsigned> Counts;
};

} // namespace warplint

#endif
