// A loop `for (int i = first; i < end; i += step)` whose trips an edit deals
// out to more threads.

#ifndef WARPLINT_REWRITE_COUNTEDLOOP_H
#define WARPLINT_REWRITE_COUNTEDLOOP_H

#include "model/KernelModel.h"
#include "rewrite/Editor.h"
#include "rewrite/LoopHeader.h"

namespace warplint {

class CountedLoop {
public:
  /// A variable that the loop only adds to from zero, or takes an extreme into.
  struct Total {
    const clang::VarDecl *Variable = nullptr;
    /// Such as "fmaxf"; "" for a sum; ">" for `if (x > best) best = x;`.
    std::string Function;
    /// Under such an `if`, the variable that notes the counter, if any.
    const clang::VarDecl *Position = nullptr;

    bool compares() const { return Function == "<" || Function == ">"; }
  };

  /// Proves that \p L has that form, stands in the kernel itself, and has trips
  /// that need nothing of one another but for `totals`. Nothing else may be
  /// called unless the proof stands.
  CountedLoop(const Loop &L, const KernelModel &Model, UseClassifier &Uses,
              Editor &Edits);

  llvm::ArrayRef<Total> totals() const { return Totals; }
  const clang::ForStmt &node() const { return *Header.For; }
  const clang::Expr &first() const { return *Header.Counter->getInit(); }
  /// Null for `++i`.
  const clang::Expr *step() const { return Header.Step; }

  /// Each of \p Takers then starts at its \p Place, and skips the others'
  /// trips.
  void deal(llvm::StringRef Place, llvm::StringRef Takers);

private:
  void findTotals();
  void addSearch(const clang::IfStmt &Test);
  void addTotal(const clang::VarDecl &Variable);
  bool isInLoop(clang::SourceLocation At) const;

  const Loop &L;
  const KernelModel &Model;
  UseClassifier &Uses;
  Editor &Edits;
  Proof &Holds;
  LoopHeader Header;
  std::vector<Total> Totals;
};

} // namespace warplint

#endif
