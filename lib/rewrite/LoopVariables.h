// Variables that a fix declares before a loop, to stand for places in memory.

#ifndef WARPLINT_REWRITE_LOOPVARIABLES_H
#define WARPLINT_REWRITE_LOOPVARIABLES_H

#include "model/KernelModel.h"
#include "rewrite/Editor.h"
#include "rewrite/Uses.h"
#include "llvm/ADT/StringSet.h"

namespace warplint {

/// Each obligation goes to one proof.
class LoopVariables {
public:
  /// Proves that a declaration can stand before \p L, and that in every build
  /// the loop does only what \p Model has.
  LoopVariables(const Loop &L, const KernelModel &Model, UseClassifier &Uses,
                Proof &Holds);

  /// Proves that \p Place, which \p A accesses, can be written before the loop
  /// and mean the same. Returns a new name for it.
  std::string add(const clang::Expr &Place, const Access &A);
  /// Proves that \p E can be written before or after the loop, and mean the
  /// same.
  void requireInvariant(const clang::Expr &E);
  /// The same, and returns its text. A variable that the loop declares gives
  /// way to its value.
  std::string textOutside(const clang::Expr &E, Editor &Edits);

private:
  bool isInLoop(clang::SourceLocation At) const;
  std::vector<std::pair<const clang::Expr *, std::string>>
  valuesIn(const clang::Expr &E, Editor &Edits);
  void requireUnchanged(const clang::VarDecl &Variable);

  const Loop &L;
  UseClassifier &Uses;
  Proof &Holds;
  llvm::SmallPtrSet<const clang::VarDecl *, 8> Unchanged;
  llvm::StringSet<> Names;
};

} // namespace warplint

#endif
