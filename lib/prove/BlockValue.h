// A value for each thread of a block, as a number plus an unknown part.
//
// The unknown part is a polynomial in the kernel's inputs, evaluated at a fixed
// random point. So `n + 3 - n` is exactly 3, and `s[n + t]` and `s[t + n + 1]`
// are known to be neighbours, with no algebra on terms. Any other operation on
// an unknown part makes a new unknown, named by a hash of its operands.

#ifndef WARPLINT_PROVE_BLOCKVALUE_H
#define WARPLINT_PROVE_BLOCKVALUE_H

#include "model/Value.h"
#include "llvm/ADT/SmallVector.h"

namespace warplint {

/// One entry that stands for every thread, or one for each.
template <typename T> class PerThread {
public:
  PerThread(T Only = {}) : Items(1, Only) {}

  T operator[](size_t Thread) const { return Items[isUniform() ? 0 : Thread]; }
  bool isUniform() const { return Items.size() == 1; }
  size_t size() const { return Items.size(); }
  bool isAll(T Only) const { return isUniform() && Items.front() == Only; }
  llvm::ArrayRef<T> items() const { return Items; }

  void set(T Only) { Items.assign(1, Only); }
  /// \p Make may not read this.
  template <typename Maker> void fill(size_t Count, Maker Make) {
    Items.resize_for_overwrite(Count);
    T *const Out = Items.data();
    for (size_t I = 0; I < Count; ++I)
      Out[I] = Make(I);
    if (llvm::all_equal(Items))
      Items.truncate(1);
  }

private:
  llvm::SmallVector<T, 1> Items;
};

/// Where an unknown part comes from.
enum class Origin : uint8_t {
  Fixed, ///< It is the same for every input, but is not worked out.
  Input, ///< Arguments or data, which a witness is free to choose.
  Lost,  ///< Even two of one name may differ.
};

/// The boldest choice of input that something rests on.
enum class Trust : uint8_t {
  Fact,
  Plausible, ///< That a flag is set, a block is full, or a loop is entered.
  Size,      ///< That a run-time size is as large as was chosen.
};

struct Reliance {
  Trust Level = Trust::Fact;
  /// A bit for each unknown about which something was chosen.
  uint64_t Choices = 0;

  Reliance operator|(const Reliance &Other) const {
    return {std::max(Level, Other.Level), Choices | Other.Choices};
  }
  /// What a loop repeats rests on how often it does.
  Reliance repeated() const {
    return {Level == Trust::Fact ? Level : Trust::Size, Choices};
  }
};

struct BlockValue {
  PerThread<int64_t> Number;
  /// Zero where the value is just its Number.
  PerThread<uint64_t> Symbol;
  Origin From = Origin::Fixed;
  /// The unknown part is a multiple of two to this power.
  uint8_t Alignment = 0;
  Reliance Rests;

  bool isKnown() const { return Symbol.isAll(0); }
  bool is(int64_t N) const { return isKnown() && Number.isAll(N); }
  size_t size() const { return std::max(Number.size(), Symbol.size()); }

  void setKnown(int64_t N);
  void setUnknown(uint64_t Name, Origin Source);
  /// Takes the origin and reliance of its operands, once its parts are set.
  void inherit(const BlockValue &A, const BlockValue &B);
};

/// Never zero.
inline uint64_t symbolFor(uint64_t A, uint64_t B) {
  uint64_t X = (A + 0x632BE59BD9B4E019) * 0x9E3779B97F4A7C15;
  X = ((X ^ X >> 29) + B) * 0xBF58476D1CE4E5B9;
  return (X ^ X >> 32) | 1;
}

/// An operator from Add to LogicalOr. A comparison of unknowns stays unknown.
void applyToValues(Op Kind, bool Unsigned, const BlockValue &A,
                   const BlockValue &B, BlockValue &Out);
/// As Op::Wrap does. An unknown of 32 bits is taken not to overflow.
void wrapValue(int64_t Bits, const BlockValue &A, BlockValue &Out);
void selectValues(const BlockValue &If, const BlockValue &Then,
                  const BlockValue &Else, BlockValue &Out);
/// Some function, named \p Tag, of two values.
void hashValues(uint64_t Tag, const BlockValue &A, const BlockValue &B,
                BlockValue &Out);

/// Whether a thread gets to a point. Each is surer than the one before.
enum class Reach : uint8_t {
  No,
  Unknown, ///< The model cannot tell.
  Maybe,   ///< Its own data decide.
  Yes,
};

struct Threads {
  PerThread<Reach> Come = Reach::Yes;
  Reliance Rests;

  bool none() const { return Come.isAll(Reach::No); }
  bool has(Reach R) const { return llvm::is_contained(Come.items(), R); }
  /// Those of them for which \p Condition holds.
  Threads where(const BlockValue &Condition) const;
};

} // namespace warplint

#endif
