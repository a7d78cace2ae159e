// A loop `for (int i = first; i < end; i += step)` whose trips an edit deals
// out to more threads.

#ifndef WARPLINT_REWRITE_COUNTEDLOOP_H
#define WARPLINT_REWRITE_COUNTEDLOOP_H

#include "model/KernelModel.h"
#include "rewrite/Editor.h"
#include "rewrite/Totals.h"

namespace warplint {

class CountedLoop {
public:
  enum class Takers : uint8_t {
    /// They cannot wait for one another.
    AnyThreads,
    /// The caller joins their totals, and makes them wait where they must.
    Lanes,
  };

  /// Proves that \p L has that form, stands in the kernel itself, and has trips
  /// that need nothing of one another but for `totals`. Nothing else may be
  /// called unless the proof stands.
  CountedLoop(const Loop &L, const KernelModel &Model, UseClassifier &Uses,
              Editor &Edits, Takers By = Takers::AnyThreads);

  llvm::ArrayRef<Total> totals() const { return Totals; }
  const clang::ForStmt &node() const { return *Header.For; }
  const clang::Expr &first() const { return *Header.First; }
  /// Null for `++i`.
  const clang::Expr *step() const { return Header.Step; }

  /// Each of \p Count takers then starts at its \p Place, and skips the others'
  /// trips.
  void deal(llvm::StringRef Place, llvm::StringRef Count);

private:
  void requireNoWait();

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
