#include "prove/Recurrences.h"
#include "clang/AST/OperationKinds.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/SaveAndRestore.h"

namespace warplint {

/// An unrolled chain that is longer is not followed.
constexpr unsigned MaxChain = 256;

Recurrences::Recurrences(const Loop &L, const KernelModel &Model, Carried Given,
                         llvm::ArrayRef<const Value *> Uses)
    : L(L), Model(Model), All(std::move(Given)) {
  std::vector<const Value *> Roots = Uses;
  for (const auto &[Start, End] : All) {
    Sources[Start] = Start;
    Roots.push_back(End);
  }
  if (!All.empty())
    trace(std::move(Roots));
}

void Recurrences::trace(std::vector<const Value *> Pending) {
  llvm::DenseSet<const Value *> Seen;
  while (!Pending.empty()) {
    const Value *V = Pending.back();
    Pending.pop_back();
    if (V && V->Id > L.Counter->Id && !All.contains(V) &&
        Seen.insert(V).second) {
      Traced.push_back(V);
      llvm::append_range(Pending, V->operands());
    }
  }
  llvm::sort(Traced,
             [](const Value *A, const Value *B) { return A->Id < B->Id; });
  // An inner loop's Phi has a later operand, which takes another pass.
  for (bool Changed = true; std::exchange(Changed, false);)
    for (const Value *V : Traced)
      for (const Value *Operand : V->operands())
        if (const Value *From = Sources.lookup(Operand)) {
          const Value *&Own = Sources[V];
          const Value *Joined = !Own || Own == From ? From : L.Counter;
          Changed |= std::exchange(Own, Joined) != Joined;
        }
}

/// Each load is a value of its own, as in `if (x[i] > m) m = x[i]`.
static bool isSameData(const Value *A, const Value *B, unsigned Depth = 4) {
  if (A == B || !A || !B || !Depth)
    return A == B;
  return A->Kind == B->Kind && A->Imm == B->Imm &&
         (A->is(Op::Load) || A->is(Op::Pure) || A->isBinary()) &&
         llvm::all_of(llvm::zip(A->operands(), B->operands()),
                      [&](const auto &Pair) {
                        return isSameData(std::get<0>(Pair), std::get<1>(Pair),
                                          Depth - 1);
                      });
}

static bool isRealOperator(const Value *V, clang::BinaryOperatorKind Kind) {
  return V->is(Op::Pure) && V->Imm == Kind && V->operands()[1] &&
         !V->operands()[2];
}

std::optional<Reduction> Recurrences::operatorOf(const Value *V) const {
  Op Kind = V->Kind;
  if (V->is(Op::Pure))
    Kind = isRealOperator(V, clang::BO_Add) || isRealOperator(V, clang::BO_Sub)
               ? Op::Add
           : isRealOperator(V, clang::BO_Mul)
               ? Op::Mul
               : Model.RealOperators.lookup(V->Imm);
  switch (Kind) {
  case Op::Add:
  case Op::Sub:
    return Reduction::Sum;
  case Op::Mul:
    return Reduction::Product;
  case Op::Min:
    return Reduction::Min;
  case Op::Max:
    return Reduction::Max;
  case Op::And:
  case Op::LogicalAnd:
    return Reduction::And;
  case Op::Or:
  case Op::LogicalOr:
    return Reduction::Or;
  case Op::Xor:
    return Reduction::Xor;
  default:
    return std::nullopt;
  }
}

std::optional<Recurrences::Comparison>
Recurrences::comparisonIn(const Value *Choice) const {
  const Value *Test = Choice->condition(), *Then = Choice->ifTrue(),
              *Else = Choice->ifFalse();
  // Beside the comparison there may be tests that no earlier trip affects.
  llvm::SmallVector<const Value *> Tests = conjuncts(Test);
  llvm::erase_if(Tests, [&](const Value *V) { return !dependsOnTrips(V); });
  if (Tests.size() != 1)
    return std::nullopt;
  bool Holds = true;
  for (Test = Tests.front();
       Test->is(Op::Not) || (Test->is(Op::Equal) && Test->rhs()->isConstant(0));
       Holds = !Holds)
    Test = Test->operands()[0];
  if (isRealOperator(Test, clang::BO_GT) || isRealOperator(Test, clang::BO_GE))
    Holds = !Holds;
  else if (!Test->is(Op::Less) && !isRealOperator(Test, clang::BO_LT) &&
           !isRealOperator(Test, clang::BO_LE))
    return std::nullopt;
  return Comparison{Test->operands()[!Holds], Test->operands()[Holds], Then,
                    Else};
}

/// Whether \p Running is a reduction \p By that takes in \p Candidate.
bool Recurrences::takesExtreme(const Value *Running, const Value *Candidate,
                               Reduction By) const {
  const auto *const Own = All.find(Sources.lookup(Running));
  if (Own == All.end() || dependsOnTrips(Candidate))
    return false;
  // It has one source, so this cannot lead back here.
  return Sources.lookup(Own->second) == Own->first &&
         reductionOf(Own->first) == By &&
         llvm::any_of(Traced, [&](const Value *V) {
           return (V->is(Op::Select) || operatorOf(V) == By) &&
                  llvm::is_contained(V->operands(), Running) &&
                  llvm::any_of(V->operands(), [&](const Value *Part) {
                    return isSameData(Part, Candidate);
                  });
         });
}

bool Recurrences::matchesChoice(const Value *V, Match &M,
                                unsigned Depth) const {
  auto Keeps = [&](const Value *Arm) { return matches(Arm, M, Depth + 1); };
  if (!dependsOnTrips(V->condition())) {
    const bool ThenRuns = dependsOnTrips(V->ifTrue());
    const Value *Other = ThenRuns ? V->ifFalse() : V->ifTrue();
    M.Tests.emplace(V->condition(), V->ifTrue() != M.Running);
    if (dependsOnTrips(Other))
      return Keeps(V->ifTrue()) && Keeps(Other);
    return (Other->isLeaf() ? !Other->InLoop && !Other->is(Op::Opaque)
                            : Other->Id < L.Counter->Id) &&
           llvm::is_contained({Other, static_cast<const Value *>(nullptr)},
                              std::exchange(M.Fixed, Other)) &&
           M.adopt(Reduction::AnyOf) &&
           Keeps(ThenRuns ? V->ifTrue() : V->ifFalse());
  }

  const std::optional<Comparison> C = comparisonIn(V);
  if (!C || dependsOnTrips(C->Then) == dependsOnTrips(C->Else) ||
      dependsOnTrips(C->Low) == dependsOnTrips(C->High))
    return false;
  const bool Replaces = !dependsOnTrips(C->Then),
             RunningIsLow = dependsOnTrips(C->Low);
  // With other tests beside it, the comparison says nothing of the second arm.
  if (!Replaces && V->condition()->is(Op::LogicalAnd))
    return false;
  const auto [New, Kept] =
      Replaces ? std::pair(C->Then, C->Else) : std::pair(C->Else, C->Then);
  const auto [Running, Candidate] =
      RunningIsLow ? std::pair(C->Low, C->High) : std::pair(C->High, C->Low);
  const Reduction By =
      Replaces == RunningIsLow ? Reduction::Max : Reduction::Min;
  for (const Value *Test : conjuncts(V->condition()))
    if (!dependsOnTrips(Test))
      M.Tests.emplace(Test, true);
  if (Kept == Running)
    return isSameData(New, Candidate) && M.adopt(By) && Keeps(Kept);
  M.Extreme = Sources.lookup(Running);
  return M.Extreme != Sources.lookup(Kept) &&
         takesExtreme(Running, Candidate, By) &&
         M.adopt(Reduction::AtExtreme) && Keeps(Kept);
}

bool Recurrences::matches(const Value *V, Match &M, unsigned Depth) const {
  if (V == M.Running)
    return true;
  if (Depth > MaxChain || ++M.Steps > MaxChain * MaxChain ||
      !dependsOnTrips(V) || All.contains(V))
    return false;
  if (V->is(Op::Select))
    return matchesChoice(V, M, Depth);
  if (V->is(Op::AfterLoop))
    return !dependsOnTrips(V->InLoop->Continues) &&
           matches(V->operand(), M, Depth + 1);
  if (V->is(Op::Phi)) {
    if (!matches(V->initial(), M, Depth + 1))
      return false;
    const llvm::SaveAndRestore Inner(M.Running, V);
    return matches(V->next(), M, Depth + 1);
  }

  const std::optional<Reduction> By = operatorOf(V);
  const auto &Operands = V->operands();
  auto Depends = [&](const Value *Part) { return dependsOnTrips(Part); };
  if (!By || llvm::count_if(Operands, Depends) != 1)
    return false;
  const auto *const Running = llvm::find_if(Operands, Depends);
  // Only the first of a difference is summed, and the last of `a * b + c`.
  const bool Subtracts = V->is(Op::Sub) || isRealOperator(V, clang::BO_Sub);
  return (!Subtracts || Running == &Operands[0]) &&
         (!Operands[2] || Running == &Operands[2]) && M.adopt(*By) &&
         matches(*Running, M, Depth + 1);
}

std::optional<Reduction> Recurrences::reductionOf(const Value *Start) const {
  Match M{Start};
  if (!matches(All.lookup(Start), M, 0))
    return std::nullopt;
  // The two must be updated in the same trips.
  if (Match Other{M.Extreme};
      M.Extreme &&
      (!matches(All.lookup(M.Extreme), Other, 0) || Other.Tests != M.Tests))
    return std::nullopt;
  return M.By.value_or(Reduction::AnyOf);
}

} // namespace warplint
