// How host code computes a launch's grid and block. With the formulas before
// and after an edit, and one real launch, the edit's launch follows:
//
//   k<<<rows, 1>>>(x, rows)  ran with a grid of 1000, so
//   k<<<(rows + 7) / 8, 256>>>(x, rows)  has one of 125.

#ifndef WARPLINT_RECORD_FORMULA_H
#define WARPLINT_RECORD_FORMULA_H

#include "wire/Messages.h"
#include "llvm/ADT/ArrayRef.h"

namespace warplint {

struct Term {
  /// An operator such as "+" or "ceil". With no operands, it tells one unknown
  /// from the others; it is "" for a Number.
  std::string Name;
  double Number = 0;
  std::vector<Term> Operands = {};

  bool operator==(const Term &Other) const {
    return Name == Other.Name && Number == Other.Number &&
           Operands == Other.Operands;
  }
};

/// An integer in a kernel's parameters.
template <typename T> struct Passed {
  uint32_t Parameter = 0, Offset = 0;
  T Value = {};
};

/// One `<<<>>>`.
struct LaunchFormula {
  /// Its comparableName.
  std::string Kernel;
  /// The grid's three, the block's three, and the bytes of shared memory.
  std::vector<Term> Sides;
  std::vector<Passed<Term>> Arguments;
};

/// A launch that a program has made.
struct MadeLaunch {
  wire::Shape Size;
  std::vector<Passed<int64_t>> Arguments;
};

/// False if what is known of \p Site shows that it did not make \p Made.
bool mayHaveMade(const LaunchFormula &Site, const MadeLaunch &Made);

/// What \p After launches where \p Before has made \p Made. Nothing if that
/// depends on what the launch does not show.
std::optional<wire::Shape> shapeAfterEdit(const LaunchFormula &Before,
                                          const LaunchFormula &After,
                                          const MadeLaunch &Made);

} // namespace warplint

#endif
