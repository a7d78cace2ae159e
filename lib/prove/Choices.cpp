#include "prove/Choices.h"
#include "llvm/Support/MathExtras.h"

namespace warplint {

Choices::Range &Choices::rangeOf(uint64_t Symbol) { return Ranges[Symbol]; }

void Choices::bound(uint64_t Symbol, int64_t Low, int64_t High) {
  Range &Own = rangeOf(Symbol), &Negative = rangeOf(-Symbol);
  Own.Low = std::max(Own.Low, Low);
  Own.High = std::max(Own.Low, std::min(Own.High, High));
  Negative.Low = -Own.High;
  Negative.High = -Own.Low;
}

void Choices::narrow(uint64_t Symbol, int64_t Low, int64_t High) {
  const Range &Own = rangeOf(Symbol);
  // An end that was ruled out gives way to its neighbour.
  while (Low < Own.High && llvm::is_contained(Own.Excluded, Low))
    High = std::max(High, ++Low);
  while (High > Own.Low && llvm::is_contained(Own.Excluded, High))
    Low = std::min(Low, --High);
  Made += Low > Own.Low || High < Own.High;
  bound(Symbol, Low, High);
}

void Choices::finish(const BlockValue &Gap, BlockValue &Out) {
  Range &Own = rangeOf(Gap.Symbol[0]);
  if (!Own.Bit)
    Own.Bit = rangeOf(-Gap.Symbol[0]).Bit = uint64_t{1} << (Bits++ % 64);
  Out.Symbol.set(0);
  Out.inherit(Gap, Gap);
  Out.Rests.Choices |= Own.Bit;
}

void Choices::takeAsOne(const BlockValue &V) {
  if (const Range &Own = rangeOf(V.Symbol[0]);
      Own.Low == 1 && V.Number.isAll(0)) {
    narrow(V.Symbol[0], 1, 1);
    Ones.push_back(V.Symbol[0]);
  }
}

std::optional<BlockValue> Choices::resolve(const BlockValue &V) const {
  if (!canChoose(V) || !llvm::is_contained(Ones, V.Symbol[0]))
    return std::nullopt;
  BlockValue Result;
  Result.Number.fill(V.size(), [&](size_t I) { return V.Number[I] + 1; });
  Result.Rests = V.Rests | Reliance{Trust::Size};
  return Result;
}

/// The value of the unknown part at which a thread's sum is zero.
static int64_t rootFor(int64_t Number) {
  return -std::clamp(Number, -Choices::Unbounded / 2, Choices::Unbounded / 2);
}

void Choices::isNegative(const BlockValue &Gap, Wish Wanted, BlockValue &Out) {
  const uint64_t Symbol = Gap.Symbol[0];
  const Range &Own = rangeOf(Symbol);
  const llvm::ArrayRef<int64_t> Numbers = Gap.Number.items();
  // It holds for all below First, and for none from Last on.
  const int64_t First = rootFor(*llvm::max_element(Numbers)),
                Last = rootFor(*llvm::min_element(Numbers));
  const int64_t Unit = int64_t{1} << Gap.Alignment;
  const int64_t Middle = llvm::divideFloorSigned(First + Last, 2 * Unit) * Unit;
  if (Wanted == Wish::Split && !Own.IsWhole &&
      Middle >= std::max(First, Own.Low) && Middle < Last && Middle <= Own.High)
    narrow(Symbol, Middle, Middle);
  else if (Wanted == Wish::False)
    narrow(Symbol, std::clamp(Last, Own.Low, Own.High), Own.High);
  else
    narrow(Symbol, Own.Low, std::clamp(First - 1, Own.Low, Own.High));
  Out.Number.fill(Numbers.size(),
                  [&](size_t I) { return Own.High < rootFor(Numbers[I]); });
  finish(Gap, Out);
}

void Choices::isZero(const BlockValue &Gap, bool Wanted, BlockValue &Out) {
  const uint64_t Symbol = Gap.Symbol[0];
  Range &Own = rangeOf(Symbol);
  // Of threads that could be the one, take the last: the most are then active.
  std::optional<int64_t> Root;
  for (const int64_t Number : Gap.Number.items())
    if (const int64_t N = rootFor(Number);
        N >= Own.Low && N <= Own.High && !llvm::is_contained(Own.Excluded, N) &&
        (!Root || std::abs(N) > std::abs(*Root)))
      Root = N;
  if (Root && (Wanted || !Gap.Number.isUniform())) {
    narrow(Symbol, *Root, *Root);
  } else if (Root && Own.Low < Own.High) {
    Own.Excluded.push_back(*Root);
    rangeOf(-Symbol).Excluded.push_back(-*Root);
    ++Made;
    narrow(Symbol, Own.Low, Own.High);
  }
  Out.Number.fill(Gap.Number.size(), [&](size_t I) {
    return Own.Low == Own.High && Own.Low == rootFor(Gap.Number[I]);
  });
  finish(Gap, Out);
}

} // namespace warplint
