#include "model/Algebra.h"
#include "model/Limits.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"
#include <numeric>

namespace warplint {

/// A value with a larger expansion stays an atom.
constexpr size_t MaxTerms = 32, MaxDegree = 9;

void Polynomial::add(const Product &Atoms, int64_t Factor) {
  auto *const It = llvm::partition_point(
      Terms, [&](const auto &Term) { return Term.first < Atoms; });
  if (It == Terms.end() || It->first != Atoms) {
    if (Factor)
      Terms.insert(It, {Atoms, Factor});
    return;
  }
  It->second = *applyOperator(Op::Add, It->second, Factor);
  if (!It->second)
    Terms.erase(It);
}

Polynomial Polynomial::operator+(const Polynomial &Other) const {
  Polynomial Result = *this;
  for (const auto &[Atoms, Factor] : Other.Terms)
    Result.add(Atoms, Factor);
  return Result;
}

Polynomial Polynomial::operator*(const Polynomial &Other) const {
  Polynomial Result;
  for (const auto &[Left, LeftFactor] : Terms)
    for (const auto &[Right, RightFactor] : Other.Terms) {
      Product Atoms(Left.size() + Right.size());
      std::merge(Left.begin(), Left.end(), Right.begin(), Right.end(),
                 Atoms.begin());
      Result.add(Atoms, *applyOperator(Op::Mul, LeftFactor, RightFactor));
    }
  return Result;
}

Polynomial Polynomial::coefficientOf(const Value &Atom) const {
  Polynomial Result;
  for (const auto &[Atoms, Factor] : Terms) {
    Product Rest = Atoms;
    if (auto *It = llvm::find(Rest, Atom.Id); It != Rest.end()) {
      Rest.erase(It);
      Result.add(Rest, Factor);
    }
  }
  return Result;
}

Polynomial Polynomial::without(const Value &Atom) const {
  Polynomial Result;
  for (const auto &[Atoms, Factor] : Terms)
    if (!llvm::is_contained(Atoms, Atom.Id))
      Result.Terms.emplace_back(Atoms, Factor);
  return Result;
}

std::optional<int64_t> Polynomial::constant() const {
  if (Terms.empty())
    return 0;
  if (Terms.size() == 1 && Terms.begin()->first.empty())
    return Terms.begin()->second;
  return std::nullopt;
}

Polynomial Algebra::expandOnce(const Value *V) {
  switch (V->Kind) {
  case Op::Constant:
    return {V->Imm, {}};
  case Op::Add:
    return expand(V->lhs()) + expand(V->rhs());
  case Op::Sub:
    return expand(V->lhs()) + expand(V->rhs()) * -1;
  case Op::Mul:
    return expand(V->lhs()) * expand(V->rhs());
  case Op::Shl:
    if (const Value *Bits = V->rhs();
        Bits->is(Op::Constant) && Bits->Imm >= 0 && Bits->Imm < 32)
      return expand(V->lhs()) * (int64_t{1} << Bits->Imm);
    break;
  case Op::Div:
    // Exact, as the difference of two pointers is.
    if (const int64_t Divisor = V->rhs()->Imm;
        V->rhs()->is(Op::Constant) && Divisor > 0 &&
        llvm::all_of(expand(V->lhs()).terms(), [&](const auto &Term) {
          return Term.second % Divisor == 0;
        })) {
      Polynomial Quotient;
      for (const auto &[Atoms, Factor] : expand(V->lhs()).terms())
        Quotient = Quotient + Polynomial(Factor / Divisor, Atoms);
      return Quotient;
    }
    break;
  case Op::Select:
    if (const Value *Arm = V->onlyDefinedArm())
      return expand(Arm);
    break;
  case Op::Phi:
    if (V->step())
      return expand(V->initial()) +
             expand(V->step()) * expand(V->InLoop->Counter);
    break;
  default:
    break;
  }
  return {1, {V->Id}};
}

const Polynomial &Algebra::expand(const Value *V) {
  if (const Polynomial *Known = Expanded.lookup(V))
    return *Known;
  const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  Polynomial Full =
      Depth < limits::IndexDepth ? expandOnce(V) : Polynomial(1, {V->Id});
  if (Full.terms().size() > MaxTerms ||
      llvm::any_of(Full.terms(), [](const auto &Term) {
        return Term.first.size() > MaxDegree;
      }))
    Full = {1, {V->Id}};
  const Polynomial *Kept = new (Storage.Allocate()) Polynomial(std::move(Full));
  return *Expanded.try_emplace(V, Kept).first->second;
}

static int64_t saturate(int64_t N) {
  return std::clamp(N, -Interval::Unbounded, Interval::Unbounded);
}

static Interval multiply(Interval A, Interval B) {
  const auto [Low, High] = std::minmax(
      {A.Low * B.Low, A.Low * B.High, A.High * B.Low, A.High * B.High});
  return {saturate(Low), saturate(High)};
}

Interval Algebra::range(const Polynomial &P) {
  constexpr int64_t Far = Interval::Unbounded;
  Interval Sum{0, 0};
  for (const auto &[Atoms, Factor] : P.terms()) {
    Interval Term{saturate(Factor), saturate(Factor)};
    for (const unsigned Id : Atoms)
      Term = multiply(Term, rangeOfAtom(atom(Id)));
    Sum.Low = std::min(Sum.Low, Term.Low) <= -Far
                  ? -Far
                  : saturate(Sum.Low + Term.Low);
    Sum.High = std::max(Sum.High, Term.High) >= Far
                   ? Far
                   : saturate(Sum.High + Term.High);
  }
  return Sum;
}

Interval Algebra::rangeOfAtom(const Value *V) {
  constexpr int64_t Far = Interval::Unbounded;
  const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  if (const auto [It, New] = Ranges.try_emplace(V);
      !New || Depth >= limits::IndexDepth)
    return It->second;

  Interval Result;
  const bool Binary = V->Kind >= Op::Div && V->Kind <= Op::Max;
  const Interval A = Binary ? range(V->lhs()) : Result;
  const Interval B = Binary ? range(V->rhs()) : Result;
  const bool Fixed = B.Low == B.High && B.bounded();
  switch (V->Kind) {
  case Op::ThreadIdx:
    Result = {0, (V->Imm == 2 ? MaxBlockDimZ : MaxBlockThreads) - 1};
    break;
  case Op::LaneId:
    Result = {0, WarpSize - 1};
    break;
  case Op::BlockDim:
    Result = {1, MaxBlockThreads};
    break;
  case Op::BlockIdx:
  case Op::GridDim:
    Result = {V->is(Op::GridDim), Far};
    break;
  case Op::Counter:
    Result = {0, V->InLoop->MaxTrips
                     ? std::max<int64_t>(*V->InLoop->MaxTrips - 1, 0)
                     : Far};
    break;
  case Op::Div:
  case Op::Shr:
    if (Fixed && B.Low > 0 && B.Low < (V->is(Op::Shr) ? 64 : Far)) {
      auto Apply = [&](int64_t N) {
        return std::abs(N) == Far ? N : *applyOperator(V->Kind, N, B.Low);
      };
      Result = {Apply(A.Low), Apply(A.High)};
    }
    break;
  case Op::Rem:
    // A negative remainder would be no use as an index or a count.
    if (B.Low > 0 && B.bounded())
      Result = {0, A.Low >= 0 ? std::min(A.High, B.High - 1) : B.High - 1};
    break;
  case Op::And:
    if (A.Low >= 0 || B.Low >= 0)
      Result = {0,
                std::min(A.Low >= 0 ? A.High : Far, B.Low >= 0 ? B.High : Far)};
    break;
  case Op::Min:
    Result = {std::min(A.Low, B.Low), std::min(A.High, B.High)};
    break;
  case Op::Max:
    Result = {std::max(A.Low, B.Low), std::max(A.High, B.High)};
    break;
  case Op::Select: {
    const Interval Then = range(V->ifTrue()), Else = range(V->ifFalse());
    Result = {std::min(Then.Low, Else.Low), std::max(Then.High, Else.High)};
    break;
  }
  default:
    if (V->isCondition())
      Result = {0, 1};
  }
  return Ranges[V] = Result;
}

std::string Algebra::spellAtom(const Value *V) const {
  if (V->is(Op::BlockDim) || V->is(Op::GridDim))
    return std::string(V->is(Op::BlockDim) ? "blockDim." : "gridDim.") +
           "xyz"[V->Imm];
  return Model.Names.lookup(V).Text;
}

std::string Algebra::spell(const Polynomial &P) const {
  int64_t Common = 0;
  for (const auto &[Atoms, Factor] : P.terms()) {
    if (Factor != saturate(Factor))
      return "";
    Common = std::gcd(Common, Factor);
  }

  std::string Text;
  for (const auto &[Atoms, Factor] : llvm::reverse(P.terms())) {
    llvm::SmallVector<std::string> Parts;
    for (const unsigned Id : Atoms)
      if (Parts.emplace_back(spellAtom(atom(Id))).empty())
        return "";
    if (const int64_t N = std::abs(Factor / Common); N != 1 || Parts.empty())
      Parts.push_back(std::to_string(N));
    Text +=
        Factor < 0 ? (Text.empty() ? "-" : " - ") : (Text.empty() ? "" : " + ");
    Text += llvm::join(Parts, " * ");
  }
  if (Common <= 1)
    return Text;
  return (P.terms().size() > 1 ? "(" + Text + ")" : Text) + " * " +
         std::to_string(Common);
}

} // namespace warplint
