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

/// Warp instructions. The others are among the first.
struct Mix {
  double Issued = 0, Doubles = 0, Specials = 0, Conversions = 0, Floats = 0;

  void add(const Mix &Other, double Times) {
    Issued += Other.Issued * Times;
    Doubles += Other.Doubles * Times;
    Floats += Other.Floats * Times;
    Specials += Other.Specials * Times;
    Conversions += Other.Conversions * Times;
  }
};

struct Instructions {
  /// In the PTX of its `float` form, slow paths too; for an integer division,
  /// in the machine code. nvcc unrolls by this.
  unsigned Size = 1;
  /// What runs for ordinary arguments, in 32 bits and in 64. From Nsight
  /// Compute's counts of instructions by pipe.
  Mix Narrow, Wide;
};

/// With nvcc 13.0 for sm_90, in the order of Arithmetic.
inline constexpr Instructions InstructionTable[] = {
    {1, {1}, {1, 1}},
    {8, {10, 0, 2}, {16, 8, 1}},
    {20, {24, 0, 3}, {25, 0, 3}},
    {4, {10, 0, 1}, {18, 8, 1}},
    {4, {4, 0, 1}, {14, 5, 1}},
    {16, {10, 0, 1}, {47, 15}},
    {28, {26}, {81, 30, 1}},
    {64, {86, 0, 4}, {198, 87, 1}},
    {64, {44, 0, 3}, {198, 87, 1}},
    {110, {26, 0, 1}, {43, 16, 0, 2}},
    {1, {1, 0, 1}, {1, 0, 0, 1}},
};

constexpr unsigned sizeOf(Arithmetic Does) {
  return InstructionTable[static_cast<int>(Does)].Size;
}

inline Mix mixOf(Arithmetic Does, bool Wide) {
  const Instructions &Row = InstructionTable[static_cast<int>(Does)];
  Mix Takes = Wide ? Row.Wide : Row.Narrow;
  if (!Wide && Does != Arithmetic::IntegerDivision)
    Takes.Floats = Takes.Issued - Takes.Specials;
  return Takes;
}

/// Whether it has a slow path. Loads do not move across its branch.
inline bool branches(Arithmetic Does, bool Wide) {
  return Does == Arithmetic::Division || Does == Arithmetic::Root ||
         Does == Arithmetic::Pow || Does == Arithmetic::Sin ||
         (Wide && Does != Arithmetic::Plain && Does != Arithmetic::Conversion);
}

/// Whether it has one before ptxas, when nvcc makes its vectors.
inline bool branchesInPtx(Arithmetic Does, bool Wide) {
  return Does == Arithmetic::Log || Does == Arithmetic::Pow ||
         Does == Arithmetic::Sin ||
         (Wide &&
          (Does == Arithmetic::Exp || Does == Arithmetic::IntegerDivision));
}

} // namespace warplint

#endif
