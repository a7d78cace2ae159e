// Uses of variables in code that this compilation leaves out.

#ifndef WARPLINT_MODEL_HIDDENUSES_H
#define WARPLINT_MODEL_HIDDENUSES_H

#include "model/KernelModel.h"
#include "llvm/ADT/StringMap.h"
#include <map>

namespace warplint {

/// Code is left out by `#if`, by a macro that drops its argument, by
/// `if constexpr`, and by any other constant condition. Only the last leaves a
/// trace in the syntax tree, so this compares a function's text with the names
/// that were executed.
class HiddenUses {
public:
  explicit HiddenUses(const KernelModel &Model);

  /// Where such code first names \p O; invalid if none does.
  clang::SourceLocation find(const Object &O);

private:
  using Mentions = llvm::StringMap<llvm::SmallVector<clang::SourceLocation, 1>>;

  const Mentions &mentionsIn(const InlinedCall &F);

  llvm::DenseMap<const InlinedCall *, std::vector<const clang::Stmt *>> Skipped;
  /// The calls of a function that skip the same statements have the same.
  std::map<
      std::pair<const clang::FunctionDecl *, std::vector<const clang::Stmt *>>,
      Mentions>
      Found;
};

HiddenUses &hiddenUsesOf(const KernelModel &Model);

} // namespace warplint

#endif
