// What follows about integers from the conditions that guard them.
//
// Each product of atoms is a variable, and each comparison a linear inequality.
// Under `0 <= i && i < n`, for one, `t * n + i < t * n + n` holds, as `t * n`
// cancels. As in the model, integers are taken not to wrap.

#ifndef WARPLINT_PROVE_CONSTRAINTS_H
#define WARPLINT_PROVE_CONSTRAINTS_H

#include "model/Algebra.h"

namespace warplint {

class Constraints {
public:
  /// By the number of a variable, its factor. Number 0 is the constant 1.
  using Linear = std::map<unsigned, int64_t>;

  /// A value may be taken in several trips of a loop. Atoms for which \p Shared
  /// holds are the same in all.
  Constraints(Algebra &Math, llvm::function_ref<bool(const Value *)> Shared)
      : Math(Math), Shared(Shared) {}

  Linear linear(const Polynomial &P, unsigned Trip = 0);
  /// A minus B, plus a constant.
  static Linear difference(Linear A, const Linear &B, int64_t Plus = 0);

  void requireNonNegative(const Linear &L);
  /// Adds what \p Guard says. What is not linear is left out.
  void requireGuard(const Value *Guard, unsigned Trip = 0);

  /// False only if the requirements contradict each other.
  bool mayHold() const;

private:
  void requireCondition(const Value *Condition, bool Holds, unsigned Trip);
  unsigned variableFor(const Polynomial::Product &Atoms, unsigned Trip);

  Algebra &Math;
  llvm::function_ref<bool(const Value *)> Shared;
  std::map<std::pair<Polynomial::Product, unsigned>, unsigned> Variables;
  std::vector<Linear> Rows;
};

} // namespace warplint

#endif
