#include "prove/Constraints.h"
#include "llvm/Analysis/ConstraintSystem.h"

namespace warplint {

/// Elimination takes exponential time. To leave a row out proves only less.
constexpr size_t MaxRows = 64;
/// So that no sum of two factors overflows.
constexpr int64_t MaxFactor = int64_t{1} << 40;

unsigned Constraints::variableFor(const Polynomial::Product &Atoms,
                                  unsigned Trip) {
  if (Atoms.empty())
    return 0;
  auto AllAtoms = [&](auto Holds) {
    return llvm::all_of(Atoms,
                        [&](unsigned Id) { return Holds(Math.atom(Id)); });
  };
  const auto [It, New] = Variables.try_emplace(
      {Atoms, AllAtoms(Shared) ? 0 : Trip}, Variables.size() + 1);
  if (New && AllAtoms([](const Value *V) {
        return V->is(Op::Counter) ||
               (V->Kind >= Op::ThreadIdx && V->Kind <= Op::LaneId);
      }))
    Rows.push_back({{It->second, 1}});
  return It->second;
}

Constraints::Linear Constraints::linear(const Polynomial &P, unsigned Trip) {
  Linear Result;
  for (const auto &[Atoms, Factor] : P.terms())
    Result[variableFor(Atoms, Trip)] =
        std::clamp(Factor, -MaxFactor, MaxFactor);
  // With a huge factor it is a number of which nothing is known.
  if (llvm::any_of(llvm::make_second_range(Result),
                   [](int64_t N) { return std::abs(N) == MaxFactor; })) {
    const unsigned Fresh = Variables.size() + 1;
    return {{Variables[{{}, Fresh}] = Fresh, 1}};
  }
  return Result;
}

Constraints::Linear Constraints::difference(Linear A, const Linear &B,
                                            int64_t Plus) {
  for (const auto &[Variable, Factor] : B)
    A[Variable] -= Factor;
  A[0] += Plus;
  return A;
}

void Constraints::requireNonNegative(const Linear &L) { Rows.push_back(L); }

void Constraints::requireCondition(const Value *Condition, bool Holds,
                                   unsigned Trip) {
  if (Rows.size() >= MaxRows)
    return;
  if (Condition->is(Op::Not))
    return requireCondition(Condition->operand(), !Holds, Trip);
  if (Condition->is(Holds ? Op::LogicalAnd : Op::LogicalOr)) {
    requireCondition(Condition->lhs(), Holds, Trip);
    return requireCondition(Condition->rhs(), Holds, Trip);
  }
  if (!Condition->is(Op::Less) && !(Holds && Condition->is(Op::Equal)))
    return;
  const Linear Left = linear(Math.expand(Condition->lhs()), Trip),
               Right = linear(Math.expand(Condition->rhs()), Trip);
  if (Holds)
    requireNonNegative(difference(Right, Left, -Condition->is(Op::Less)));
  if (!Holds || Condition->is(Op::Equal))
    requireNonNegative(difference(Left, Right));
}

void Constraints::requireGuard(const Value *Guard, unsigned Trip) {
  for (; Guard && Rows.size() < MaxRows; Guard = Guard->outerGuard())
    requireCondition(Guard->condition(), true, Trip);
}

bool Constraints::mayHold() const {
  llvm::ConstraintSystem System;
  for (const Linear &L : Rows) {
    // LLVM's row is the constant, which the sum of the others is at most.
    llvm::SmallVector<int64_t, 16> Row(Variables.size() + 1);
    for (const auto &[Variable, Factor] : L)
      Row[Variable] = Variable ? -Factor : Factor;
    if (!System.addVariableRowFill(Row) && Row[0] < 0)
      return false;
  }
  return !System.size() || System.mayHaveSolution();
}

} // namespace warplint
