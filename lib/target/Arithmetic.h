// The machine instructions behind an operator or a function of the maths
// library.

#ifndef WARPLINT_TARGET_ARITHMETIC_H
#define WARPLINT_TARGET_ARITHMETIC_H

#include <cstdint>

namespace warplint {

enum class Arithmetic : uint8_t {
  Plain,
  Division,
  IntegerDivision, ///< By a run-time value.
  Root,
  Approximate, ///< One special function, as `__expf` and `rsqrtf` are.
  Exp,
  Log, ///< And the other functions of about its size, such as `erf`.
  Pow,
  PowOfKnownBase, ///< In a loop that changes only the exponent.
  Sin,
  Conversion,
};

/// Warp instructions. The last three are among the first.
struct Mix {
  double Issued = 0, Doubles = 0, Specials = 0, Conversions = 0;

  void add(const Mix &Other, double Times) {
    Issued += Other.Issued * Times;
    Doubles += Other.Doubles * Times;
    Specials += Other.Specials * Times;
    Conversions += Other.Conversions * Times;
  }
};

/// What runs for ordinary arguments, in 32 bits or if \p Wide in 64. From
/// Nsight Compute's counts of instructions by pipe, with nvcc 13.0 for sm_90.
inline Mix mixOf(Arithmetic Does, bool Wide) {
  constexpr Mix Table[][2] = {
      {{1}, {1, 1}},
      {{10, 0, 2}, {16, 8, 1}},
      {{24, 0, 3}, {25, 0, 3}},
      {{10, 0, 1}, {18, 8, 1}},
      {{4, 0, 1}, {14, 5, 1}},
      {{10, 0, 1}, {47, 15}},
      {{26}, {81, 30, 1}},
      {{86, 0, 4}, {198, 87, 1}},
      {{44, 0, 3}, {198, 87, 1}},
      {{26, 0, 1}, {43, 16, 0, 2}},
      {{1, 0, 1}, {1, 0, 0, 1}},
  };
  return Table[static_cast<int>(Does)][Wide];
}

/// Whether it has a slow path. Loads do not move across its branch.
inline bool branches(Arithmetic Does, bool Wide) {
  return Does == Arithmetic::Division || Does == Arithmetic::Root ||
         Does == Arithmetic::Pow || Does == Arithmetic::Sin ||
         (Wide && Does != Arithmetic::Plain && Does != Arithmetic::Conversion);
}

} // namespace warplint

#endif
