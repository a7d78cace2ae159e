// Turns Clang's locations into plain ones, and back.

#ifndef WARPLINT_ENGINE_LOCATOR_H
#define WARPLINT_ENGINE_LOCATOR_H

#include "finding/Fix.h"
#include "rewrite/Repair.h"
#include "clang/AST/Decl.h"
#include "llvm/ADT/StringMap.h"

namespace warplint {

/// Without template arguments, which differ between instantiations.
std::string plainName(const clang::NamedDecl &D);

class Locator {
public:
  explicit Locator(const clang::SourceManager &Sources) : Sources(Sources) {}

  /// What is in no file stands at the start of the main one.
  Location locate(clang::SourceLocation Where);
  template <typename Range> std::vector<Note> notes(const Range &Own) {
    std::vector<Note> Result;
    Result.reserve(Own.size());
    for (const auto &[Where, Message] : Own)
      Result.push_back({locate(Where), Message});
    return Result;
  }
  /// A refusal with no place of its own stands at \p At.
  Fix fixFor(const SharedRepair &Own, const Location &At);
  /// Puts \p Known under the further conditions of \p More.
  void restrict(Fix &Known, const Proof &More, const Location &At);

  /// These take only what has come from this locator.
  clang::SourceLocation find(const Location &At) const;
  std::vector<clang::FixItHint> hintsFor(const Fix &Known) const;

private:
  const std::string &pathOf(clang::FileID Id);
  unsigned bomBefore(clang::FileID Id, unsigned Line) const;
  uint64_t hashOnDisk(clang::FileID Id);

  const clang::SourceManager &Sources;
  llvm::DenseMap<clang::FileID, std::string> Paths;
  llvm::StringMap<clang::FileID> Ids;
  llvm::DenseMap<clang::FileID, uint64_t> Hashes;
  std::map<SharedRepair, decltype(Fix::Edits)> Edits;
};

} // namespace warplint

#endif
