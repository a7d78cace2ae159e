#include "record/Formula.h"
#include "llvm/ADT/StringSwitch.h"
#include <cmath>

namespace warplint {

namespace {

using Bindings = std::vector<std::pair<const Term *, double>>;

/// NaN for what is not known, which then spreads.
double valueOf(const Term &T, const Bindings &Known) {
  if (T.Name.empty())
    return T.Number;
  for (const auto &[Given, Value] : Known)
    if (*Given == T)
      return Value;
  std::array<double, 3> Values = {};
  for (const auto &[Value, Operand] : llvm::zip(Values, T.Operands))
    Value = valueOf(Operand, Known);
  if (llvm::any_of(Values, [](double V) { return std::isnan(V); }))
    return NAN;
  const auto [A, B, C] = Values;
  const double Scale = std::exp2(B);
  return T.Operands.empty() ? NAN
                            : llvm::StringSwitch<double>(T.Name)
                                  .Case("+", A + B)
                                  .Case("-", A - B)
                                  .Case("*", A * B)
                                  .Case("/", A / B)
                                  .Case("%", std::fmod(A, B))
                                  .Case("<<", A * Scale)
                                  .Case(">>", std::floor(A / Scale))
                                  .Case("<", A < B)
                                  .Case(">", A > B)
                                  .Case("<=", A <= B)
                                  .Case(">=", A >= B)
                                  .Case("==", A == B)
                                  .Case("!=", A != B)
                                  .Case("&&", A != 0 && B != 0)
                                  .Case("||", A != 0 || B != 0)
                                  .Case("?", A != 0 ? B : C)
                                  .Case("min", std::min(A, B))
                                  .Case("max", std::max(A, B))
                                  .Case("ceil", std::ceil(A))
                                  .Case("floor", std::floor(A))
                                  .Case("trunc", std::trunc(A))
                                  .Default(NAN);
}

std::array<uint32_t *, 7> sidesOf(wire::Shape &Size) {
  auto &[Grid, Block, SharedBytes] = Size;
  return {&Grid[0],  &Grid[1],  &Grid[2],    &Block[0],
          &Block[1], &Block[2], &SharedBytes};
}

Bindings argumentsOf(const LaunchFormula &Site, const MadeLaunch &Made) {
  Bindings Known;
  for (const Passed<Term> &Given : Site.Arguments)
    for (const Passed<int64_t> &Real : Made.Arguments)
      if (Given.Parameter == Real.Parameter && Given.Offset == Real.Offset)
        Known.emplace_back(&Given.Value, Real.Value);
  return Known;
}

} // namespace

bool mayHaveMade(const LaunchFormula &Site, const MadeLaunch &Made) {
  const Bindings Known = argumentsOf(Site, Made);
  wire::Shape Size = Made.Size;
  for (const auto &[Side, Real] : llvm::zip(Site.Sides, sidesOf(Size)))
    if (const double Value = valueOf(Side, Known);
        !std::isnan(Value) && Value != *Real)
      return false;
  return true;
}

std::optional<wire::Shape> shapeAfterEdit(const LaunchFormula &Before,
                                          const LaunchFormula &After,
                                          const MadeLaunch &Made) {
  Bindings Known = argumentsOf(Before, Made);
  wire::Shape Size = Made.Size;
  for (const auto &[Side, Real] : llvm::zip(Before.Sides, sidesOf(Size)))
    Known.emplace_back(&Side, *Real);
  for (const auto &[Side, Real] : llvm::zip(After.Sides, sidesOf(Size))) {
    const double Value = valueOf(Side, Known);
    if (!(Value >= 0 && Value <= UINT32_MAX))
      return std::nullopt;
    *Real = static_cast<uint32_t>(Value);
  }
  return Size;
}

} // namespace warplint
