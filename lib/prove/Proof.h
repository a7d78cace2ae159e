// Whether an edit leaves a program's results as they are.

#ifndef WARPLINT_PROVE_PROOF_H
#define WARPLINT_PROVE_PROOF_H

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/StringExtras.h"
#include <optional>

namespace warplint {

/// What stands in the way of an edit, in words for the user.
struct Obstacle {
  clang::SourceLocation At;
  std::string Reason;
};

using MaybeObstacle = std::optional<Obstacle>;

/// It starts as proved, and only goes down: to assuming a list of things, and
/// then to refused. An assumption is about the program's data or its purpose,
/// which only the user knows. What the source can tell is never one.
class Proof {
public:
  /// These return whether the proof still stands. The first obstacle is kept.
  bool require(bool Holds, clang::SourceLocation At,
               const llvm::Twine &Otherwise) {
    if (!Holds && !Refusal)
      Refusal = {At, Otherwise.str()};
    return !Refusal;
  }
  bool requireNo(const MaybeObstacle &Found) {
    if (!Refusal)
      Refusal = Found;
    return !Refusal;
  }

  void assume(llvm::StringRef Clause) {
    if (!llvm::is_contained(Assumptions, Clause))
      Assumptions.emplace_back(Clause);
  }

  void add(const Proof &Other) {
    requireNo(Other.Refusal);
    for (const std::string &Clause : Other.Assumptions)
      assume(Clause);
  }

  const MaybeObstacle &refusal() const { return Refusal; }
  llvm::ArrayRef<std::string> assumptions() const { return Assumptions; }

private:
  MaybeObstacle Refusal;
  std::vector<std::string> Assumptions;
};

} // namespace warplint

#endif
