// The parts of a model as text, for `warplint dump`.

#ifndef WARPLINT_MODEL_PRINTER_H
#define WARPLINT_MODEL_PRINTER_H

#include "model/Algebra.h"

namespace warplint {

/// Loops are called L1, L2 and so on, in program order. In an expression, such
/// a name is the number of iterations that the loop has finished.
class Printer {
public:
  explicit Printer(const KernelModel &Model);

  /// An integer as a sum of products. A deep or long part is "...".
  std::string value(const Value *V);
  /// The bytes from the start of its target.
  std::string offset(const Access &A);
  /// The conditions on the way to \p P, but for its loops' own; "" if none.
  std::string guard(const Point &P);
  std::string loop(const Loop &L) const;
  /// "file:line:column", without the folder.
  std::string place(clang::SourceLocation At) const;

private:
  std::string sum(const Polynomial &P, bool WithoutPointer);
  std::string atom(const Value *V);
  std::string factor(const Value *V);

  const KernelModel &Model;
  Algebra Math;
  llvm::DenseMap<const Loop *, unsigned> Numbers;
  unsigned Depth = 0;
};

llvm::StringRef nameOf(Space S);
llvm::StringRef nameOf(AccessKind Kind);
llvm::StringRef nameOf(Variation V);
std::string nameOf(const Object &O);

} // namespace warplint

#endif
