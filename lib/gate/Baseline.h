// The findings that a project has decided to live with.

#ifndef WARPLINT_GATE_BASELINE_H
#define WARPLINT_GATE_BASELINE_H

#include "gate/Severity.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/JSON.h"
#include <map>

namespace warplint {

/// Names each finding by what a baseline knows of it, with its path taken from
/// \p Root, and by its rank among those that agree in that.
void assignFingerprints(Report &R, llvm::StringRef Root);

/// Knows a finding by names and never by position or text, so it outlasts
/// moved and reformatted code. Paths are relative to its own folder. Each part
/// of a finding has an entry.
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

  /// Brings the entries of a baseline that predates gains up to date, in
  /// memory. Migration.cpp says what has changed since.
  void migrate(llvm::ArrayRef<Finding> Shown, llvm::ArrayRef<Finding> Unshown,
               bool ForWriting);

  /// Lists \p Findings too, but for those that an entry holds back already.
  void add(llvm::ArrayRef<Finding> Findings);
  /// Lists as masked those of \p Hidden that share a kernel with one of \p
  /// Shown. Mending that one may make warnings of them.
  void addMasked(llvm::ArrayRef<Finding> Hidden, llvm::ArrayRef<Finding> Shown);
  /// Takes over from \p Old the entries of findings that were found and not
  /// shown.
  void keep(llvm::ArrayRef<Finding> Unshown, Baseline Old);
  /// Uses up the masked entries of findings that still are.
  void absorbMasked(llvm::ArrayRef<Finding> Hidden);
  /// Removes the findings that are listed and no worse, and notes on the others
  /// what has grown. Uses up the entries of both, and returns how many it
  /// removed. Of findings alike, those that \p Changed go last.
  unsigned absorb(std::vector<Finding> &Findings,
                  llvm::function_ref<bool(const Finding &)> Changed);
  /// Removes the entries for which \p Drop holds.
  void erase(llvm::function_ref<bool(const Key &)> Drop);

  /// How many findings there are of each severity.
  using Entries = std::map<Key, std::map<Severity, unsigned>>;

  const Entries &entries() const { return Counts; }
  std::string pathOf(const Key &Entry) const;
  Key keyOf(const Finding &F) const;

private:
  std::string nameOf(const std::string &File) const;
  /// Those that are shown, or all of a finding that is hidden itself.
  static std::vector<const Finding *> partsOf(llvm::ArrayRef<Finding> Findings);
  llvm::Error parseEntries(const llvm::json::Array &List, bool Masked);
  std::string printEntries(bool Masked) const;
  void removeHeldBack(std::vector<const Finding *> &Parts,
                      llvm::function_ref<bool(const Finding &)> Changed);
  /// Uses up the mildest entry for \p F that \p Suits, and returns it.
  std::optional<Severity>
  take(const Finding &F, llvm::function_ref<bool(const Severity &)> Suits);

  std::string Folder;
  Entries Counts;
  /// Some entries are from a file without `"tiers": "gain"`.
  bool PredatesGains = false;
};

} // namespace warplint

#endif
