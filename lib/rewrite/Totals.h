// What a loop whose trips are dealt out leaves in each taker's variables.

#ifndef WARPLINT_REWRITE_TOTALS_H
#define WARPLINT_REWRITE_TOTALS_H

#include "rewrite/LoopHeader.h"

namespace warplint {

/// A number that the loop only adds to, or takes an extreme into.
struct Total {
  const clang::VarDecl *Variable = nullptr;
  /// As in `sum.x`; or null.
  const clang::ValueDecl *Field = nullptr;
  /// Such as "fmaxf"; "" for a sum; ">" for `if (x > best) best = x;`.
  std::string Function = {};
  /// Under such an `if`, the variable that notes the counter, if any.
  const clang::VarDecl *Position = nullptr;
  /// It is a sum to which each taker would bring the first value.
  bool HasStart = false;

  bool compares() const { return Function == "<" || Function == ">"; }
  std::string name() const;
};

/// Proves that \p L, in the kernel's own body, leaves nothing else in
/// variables.
std::vector<Total> totalsOf(const Loop &L, const LoopHeader &Header,
                            const KernelModel &Model, UseClassifier &Uses,
                            Proof &Holds);

} // namespace warplint

#endif
