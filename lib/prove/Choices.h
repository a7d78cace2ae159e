// What one run of a block has chosen about the kernel's inputs.
//
// A test such as `threadIdx.x < n` is settled when it is first met, by
// narrowing the range of `n`. Later tests of `n` must fit that range, so the
// run stays one that some input gives.

#ifndef WARPLINT_PROVE_CHOICES_H
#define WARPLINT_PROVE_CHOICES_H

#include "prove/BlockValue.h"
#include <map>

namespace warplint {

enum class Wish : uint8_t {
  False,
  True,
  /// For about half of the threads, as a bounds test is in a last block.
  Split,
};

class Choices {
public:
  /// States the range of an unknown.
  void bound(uint64_t Symbol, int64_t Low, int64_t High);

  /// Never splits at this one: code that takes its remainder may have seen to
  /// it.
  void keepWhole(uint64_t Symbol) {
    rangeOf(Symbol).IsWhole = rangeOf(-Symbol).IsWhole = true;
  }

  /// Whether \p Gap has one unknown part for all threads, which may be chosen.
  static bool canChoose(const BlockValue &Gap) {
    return Gap.From == Origin::Input && Gap.Symbol.isUniform();
  }
  /// Each settles a test of \p Gap, as wished if earlier choices allow.
  void isNegative(const BlockValue &Gap, Wish Wanted, BlockValue &Out);
  void isZero(const BlockValue &Gap, bool Wanted, BlockValue &Out);

  /// Takes the unknown of \p V to be 1, if it is known to be positive.
  void takeAsOne(const BlockValue &V);
  /// \p V as a number, if its unknown was so taken.
  std::optional<BlockValue> resolve(const BlockValue &V) const;

  /// How many tests have had a free choice.
  unsigned made() const { return Made; }

  static constexpr int64_t Unbounded = int64_t{1} << 40;

private:
  struct Range {
    int64_t Low = -Unbounded, High = Unbounded;
    llvm::SmallVector<int64_t, 1> Excluded;
    uint64_t Bit = 0;
    bool IsWhole = false;
  };

  /// A range is kept for an unknown and for its negative.
  Range &rangeOf(uint64_t Symbol);
  void narrow(uint64_t Symbol, int64_t Low, int64_t High);
  void finish(const BlockValue &Gap, BlockValue &Out);

  std::map<uint64_t, Range> Ranges;
  llvm::SmallVector<uint64_t, 2> Ones;
  unsigned Made = 0, Bits = 0;
};

} // namespace warplint

#endif
