// A statement such as `atomicAdd(&sums[i], term);`, which an edit puts off or
// joins with others.

#ifndef WARPLINT_REWRITE_ATOMICCALL_H
#define WARPLINT_REWRITE_ATOMICCALL_H

#include "model/KernelModel.h"
#include "rewrite/Editor.h"
#include "rewrite/Uses.h"

namespace warplint {

/// Whether \p Function is CUDA's own.
bool isAtomicAdd(const clang::FunctionDecl &Function);

class AtomicCall {
public:
  /// Proves that the call \p Node is a statement of \p In that updates a plain
  /// number, by a function that \p Suits in every instantiation. Nothing else
  /// may be called unless the proof stands.
  AtomicCall(const clang::Stmt &Node, const InlinedCall &In,
             llvm::function_ref<bool(const clang::FunctionDecl &)> Suits,
             UseClassifier &Uses, Editor &Edits);

  /// Makes \p Add, which is this call, add to a new variable during \p Around.
  /// Target and Term are then those of the one atomic after the loop. Returns
  /// the variable's declaration.
  std::string deferPast(const Loop &Around, const Access &Add,
                        const KernelModel &Model, llvm::StringRef Stem);
  std::string text() const {
    return Callee + "(" + Target + ", " + Term + ");";
  }

  const clang::CallExpr *const Call;
  /// As they are spelled for every instantiation.
  std::string Callee, Target, Term, Type;

private:
  void findType(llvm::function_ref<bool(const clang::FunctionDecl &)> Suits);

  const InlinedCall &In;
  UseClassifier &Uses;
  Editor &Edits;
  Proof &Holds;
};

} // namespace warplint

#endif
