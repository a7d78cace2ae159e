// An edit of the user's files, as plain data.

#ifndef WARPLINT_FINDING_FIX_H
#define WARPLINT_FINDING_FIX_H

#include "finding/Location.h"
#include "llvm/ADT/ArrayRef.h"
#include <memory>
#include <vector>

namespace warplint {

/// Replaces the bytes from Begin up to End, which lie at From and To.
struct Edit {
  Location From, To;
  unsigned Begin = 0, End = 0;
  std::string Text;
  /// Of the file as it was linted.
  uint64_t Checksum = 0;

  auto key() const { return std::tie(From.File, Begin, End, Text); }
  bool operator<(const Edit &Other) const { return key() < Other.key(); }
  bool operator==(const Edit &Other) const { return key() == Other.key(); }
};

struct Fix {
  std::string Description;
  /// What must hold for results to stay the same; empty if they always do.
  std::vector<std::string> Assumptions;
  /// Null if there is no fix. Thousands of findings may share one list.
  std::shared_ptr<const std::vector<Edit>> Edits;
  /// What stands in its way, if it was refused.
  Note Obstacle;
  /// It is proved of the whole kernel as that stands. So every instantiation
  /// must have it, and no other edit of the kernel can go with it.
  bool OfKernel = false;

  llvm::ArrayRef<Edit> edits() const {
    return Edits ? llvm::ArrayRef(*Edits) : llvm::ArrayRef<Edit>();
  }
  bool isSafe() const { return Assumptions.empty(); }
  std::string assumption() const;
  std::string summary() const {
    return Description + (isSafe() ? "" : ", assuming that " + assumption());
  }
  void assume(llvm::ArrayRef<std::string> Clauses);
  void refuse(Note Why) { *this = {Description, {}, {}, std::move(Why)}; }
};

} // namespace warplint

#endif
