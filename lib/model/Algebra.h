// Integer values as polynomials, and the bounds that follow from them.

#ifndef WARPLINT_MODEL_ALGEBRA_H
#define WARPLINT_MODEL_ALGEBRA_H

#include "model/KernelModel.h"
#include <map>

namespace warplint {

/// A sum of terms, each a constant times a product of atoms. An atom is a
/// value that is no sum or product itself.
class Polynomial {
public:
  /// The Ids of atoms, in order.
  using Product = llvm::SmallVector<unsigned, 3>;
  /// In the order of their products, and none with a factor of 0.
  using TermList = llvm::SmallVector<std::pair<Product, int64_t>, 3>;

  Polynomial() = default;
  Polynomial(int64_t Factor, Product Atoms) {
    if (Factor)
      Terms.emplace_back(std::move(Atoms), Factor);
  }

  Polynomial operator+(const Polynomial &Other) const;
  Polynomial operator*(const Polynomial &Other) const;
  Polynomial operator*(int64_t N) const { return *this * Polynomial(N, {}); }

  /// The terms that have \p Atom as a factor, divided by it.
  Polynomial coefficientOf(const Value &Atom) const;
  Polynomial without(const Value &Atom) const;
  std::optional<int64_t> constant() const;
  int64_t constantTerm() const {
    return !Terms.empty() && Terms.begin()->first.empty()
               ? Terms.begin()->second
               : 0;
  }

  const TermList &terms() const { return Terms; }

private:
  void add(const Product &Atoms, int64_t Factor);

  TermList Terms;
};

/// Inclusive bounds. They saturate at Unbounded, far beyond any loop or array.
struct Interval {
  static constexpr int64_t Unbounded = int64_t{1} << 30;

  int64_t Low = -Unbounded, High = Unbounded;

  bool bounded() const { return Low > -Unbounded && High < Unbounded; }
};

class Algebra {
public:
  explicit Algebra(const KernelModel &Model) : Model(Model) {}
  virtual ~Algebra() = default;

  /// An induction variable becomes its start plus its step times the counter.
  const Polynomial &expand(const Value *V);
  Interval range(const Polynomial &P);
  Interval range(const Value *V) { return range(expand(V)); }
  const Value *atom(unsigned Id) const { return Model.Graph.values()[Id]; }

  /// \p P in the user's names, such as "(steps + 1) * 8"; "" if some atom has
  /// no name.
  std::string spell(const Polynomial &P) const;

protected:
  virtual Polynomial expandOnce(const Value *V);

  const KernelModel &Model;

private:
  Interval rangeOfAtom(const Value *V);
  std::string spellAtom(const Value *V) const;

  llvm::SpecificBumpPtrAllocator<Polynomial> Storage;
  llvm::DenseMap<const Value *, const Polynomial *> Expanded;
  llvm::DenseMap<const Value *, Interval> Ranges;
  unsigned Depth = 0;
};

} // namespace warplint

#endif
