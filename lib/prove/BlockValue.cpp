#include "prove/BlockValue.h"
#include "llvm/Support/MathExtras.h"

namespace warplint {

void BlockValue::setKnown(int64_t N) {
  Number.set(N);
  Symbol.set(0);
  From = Origin::Fixed;
  Alignment = 0;
  Rests = {};
}

void BlockValue::setUnknown(uint64_t Name, Origin Source) {
  setKnown(0);
  Symbol.set(Name);
  From = Source;
}

void BlockValue::inherit(const BlockValue &A, const BlockValue &B) {
  From = isKnown() ? Origin::Fixed : std::max(A.From, B.From);
  Alignment = 0;
  Rests = A.Rests | B.Rests;
}

constexpr unsigned MaxAlignment = 30;

static unsigned alignmentOfUnknown(const BlockValue &V) {
  return V.isKnown() ? MaxAlignment : V.Alignment;
}

static unsigned alignmentOf(const BlockValue &V) {
  uint64_t Bits = 0;
  for (const int64_t N : V.Number.items())
    Bits |= N;
  return std::min<unsigned>(llvm::countr_zero(Bits), alignmentOfUnknown(V));
}

static uint64_t nameAt(const BlockValue &V, size_t I) {
  return V.Symbol[I] + V.Number[I];
}

template <typename T, typename Function>
static void zipInto(PerThread<T> &Out, const PerThread<T> &A,
                    const PerThread<T> &B, Function Apply) {
  const T *X = A.items().data(), *Y = B.items().data();
  if (B.isUniform())
    Out.fill(A.size(), [&](size_t I) { return Apply(X[I], *Y); });
  else if (A.isUniform())
    Out.fill(B.size(), [&](size_t I) { return Apply(*X, Y[I]); });
  else
    Out.fill(A.size(), [&](size_t I) { return Apply(X[I], Y[I]); });
}

static void addValues(bool Subtracts, const BlockValue &A, const BlockValue &B,
                      BlockValue &Out) {
  auto Sum = [Subtracts](uint64_t X, uint64_t Y) {
    return Subtracts ? X - Y : X + Y;
  };
  zipInto(Out.Number, A.Number, B.Number, Sum);
  zipInto(Out.Symbol, A.Symbol, B.Symbol, Sum);
  Out.inherit(A, B);
  Out.Alignment = std::min(alignmentOfUnknown(A), alignmentOfUnknown(B));
}

static void multiplyValues(const BlockValue &A, const BlockValue &B,
                           BlockValue &Out) {
  zipInto(Out.Number, A.Number, B.Number, std::multiplies<uint64_t>());
  const bool Known = A.isKnown() && B.isKnown();
  Out.Symbol.fill(Known ? 1 : std::max(A.size(), B.size()), [&](size_t I) {
    return A.Symbol[I] * nameAt(B, I) + B.Symbol[I] * A.Number[I];
  });
  Out.inherit(A, B);
  if (!Known)
    Out.Alignment =
        std::min({alignmentOfUnknown(A) + alignmentOf(B),
                  alignmentOfUnknown(B) + alignmentOf(A), MaxAlignment});
}

static std::optional<int64_t> applyToNumbers(Op Kind, bool Unsigned, int64_t A,
                                             int64_t B) {
  const uint64_t X = A, Y = B;
  if (!Unsigned || (A >= 0 && B >= 0))
    return applyOperator(Kind, A, B);
  switch (Kind) {
  case Op::Less:
    return X < Y;
  case Op::Min:
    return std::min(X, Y);
  case Op::Max:
    return std::max(X, Y);
  case Op::Shr:
    return Y < 64 ? std::optional<int64_t>(X >> Y) : std::nullopt;
  default:
    return Y ? std::optional<int64_t>(Kind == Op::Div ? X / Y : X % Y)
             : std::nullopt;
  }
}

/// One thread's number and unknown part.
using Parts = std::pair<int64_t, uint64_t>;

static Parts applyToParts(Op Kind, bool Unsigned, Parts A, Parts B) {
  const auto [X, OfX] = A;
  const auto [Y, OfY] = B;
  if (!OfX && !OfY) {
    if (const std::optional<int64_t> N = applyToNumbers(Kind, Unsigned, X, Y))
      return {*N, 0};
  } else if (Kind == Op::LogicalAnd || Kind == Op::LogicalOr) {
    const bool Decides = Kind == Op::LogicalOr;
    if (!OfX)
      return (X != 0) == Decides ? Parts(Decides, 0) : B;
    if (!OfY)
      return (Y != 0) == Decides ? Parts(Decides, 0) : A;
  } else if (OfX == OfY && (Kind == Op::Equal || Kind == Op::Less)) {
    return {Kind == Op::Equal ? X == Y : X < Y, 0};
  } else if (OfX == OfY && (Kind == Op::Min || Kind == Op::Max)) {
    return (X < Y) == (Kind == Op::Min) ? A : B;
  }
  return {0,
          symbolFor(symbolFor(static_cast<uint64_t>(Kind), X + OfX), Y + OfY)};
}

template <typename Maker>
static void fillParts(BlockValue &Out, size_t Count, Maker Make) {
  llvm::SmallVector<uint64_t, 1> Symbols(Count);
  Out.Number.fill(Count, [&](size_t I) {
    const Parts Made = Make(I);
    Symbols[I] = Made.second;
    return Made.first;
  });
  Out.Symbol.fill(Count, [&](size_t I) { return Symbols[I]; });
}

static Parts partsAt(const BlockValue &V, size_t I) {
  return {V.Number[I], V.Symbol[I]};
}

/// The usual operators on known numbers, each as one plain loop.
static bool applyQuickly(Op Kind, const BlockValue &A, const BlockValue &B,
                         BlockValue &Out) {
  auto Zip = [&](auto Apply) {
    zipInto(Out.Number, A.Number, B.Number, Apply);
    Out.Symbol.set(0);
    return true;
  };
  switch (Kind) {
  case Op::And:
    return Zip(std::bit_and<>());
  case Op::Equal:
    return Zip(std::equal_to<>());
  case Op::Less:
    return Zip(std::less<>());
  case Op::LogicalAnd:
    return Zip(std::logical_and<>());
  default:
    return false;
  }
}

/// Whether the operator keeps just bits that the unknown part lacks.
static std::optional<int64_t> lowBitsKept(Op Kind, const BlockValue &A,
                                          const BlockValue &B) {
  const int64_t N = B.Number[0], Unit = int64_t{1} << A.Alignment;
  if (A.isKnown() || !B.is(N) || N <= 0)
    return std::nullopt;
  if (Kind == Op::And && N < Unit)
    return N;
  return Kind == Op::Rem && Unit % N == 0 ? std::optional(N - 1) : std::nullopt;
}

void applyToValues(Op Kind, bool Unsigned, const BlockValue &A,
                   const BlockValue &B, BlockValue &Out) {
  const int64_t N = B.Number[0];
  if (Kind == Op::Add || Kind == Op::Sub) {
    addValues(Kind == Op::Sub, A, B, Out);
    return;
  }
  if (Kind == Op::Mul || (Kind == Op::Shl && B.is(N) && N >= 0 && N < 63)) {
    BlockValue Power;
    Power.setKnown(Kind == Op::Shl ? int64_t{1} << N : 0);
    Power.Rests = B.Rests;
    multiplyValues(A, Kind == Op::Mul ? B : Power, Out);
    return;
  }
  if (const std::optional<int64_t> Mask = lowBitsKept(Kind, A, B)) {
    Out.Number.fill(A.Number.size(),
                    [&](size_t I) { return A.Number[I] & *Mask; });
    Out.Symbol.set(0);
  } else if (Unsigned || !A.isKnown() || !B.isKnown() ||
             !applyQuickly(Kind, A, B, Out)) {
    fillParts(Out, std::max(A.size(), B.size()), [&](size_t I) {
      return applyToParts(Kind, Unsigned, partsAt(A, I), partsAt(B, I));
    });
  }
  Out.inherit(A, B);
  if (Kind == Op::And && !Out.isKnown())
    Out.Alignment = std::max(alignmentOf(A), alignmentOf(B));
}

void wrapValue(int64_t Bits, const BlockValue &A, BlockValue &Out) {
  const unsigned Width = std::abs(Bits);
  auto Wrapped = [&](int64_t N) -> int64_t {
    return Bits < 0 ? llvm::SignExtend64(N, Width)
                    : N & llvm::maskTrailingOnes<uint64_t>(Width);
  };
  if (A.isKnown()) {
    Out.Number.fill(A.size(), [&](size_t I) { return Wrapped(A.Number[I]); });
    Out.Symbol.set(0);
  } else {
    fillParts(Out, A.size(), [&](size_t I) -> Parts {
      if (!A.Symbol[I])
        return {Wrapped(A.Number[I]), 0};
      if (Width == 32)
        return {llvm::SignExtend64<32>(A.Number[I]), A.Symbol[I]};
      return {0, symbolFor(Bits, nameAt(A, I))};
    });
  }
  Out.inherit(A, A);
  Out.Alignment = Width == 32 ? A.Alignment : 0;
}

void selectValues(const BlockValue &If, const BlockValue &Then,
                  const BlockValue &Else, BlockValue &Out) {
  Origin From = Origin::Fixed;
  fillParts(Out, std::max({If.size(), Then.size(), Else.size()}),
            [&](size_t I) -> Parts {
              if (If.Symbol[I] && partsAt(Then, I) != partsAt(Else, I)) {
                From = std::max({From, If.From, Then.From, Else.From});
                return {0, symbolFor(symbolFor(nameAt(If, I), nameAt(Then, I)),
                                     nameAt(Else, I))};
              }
              const BlockValue &Arm = If.Number[I] ? Then : Else;
              From = Arm.Symbol[I] ? std::max(From, Arm.From) : From;
              return partsAt(Arm, I);
            });
  Out.inherit(Then, Else);
  Out.From = From;
  Out.Rests = Out.Rests | If.Rests;
}

void hashValues(uint64_t Tag, const BlockValue &A, const BlockValue &B,
                BlockValue &Out) {
  Out.Number.set(0);
  Out.Symbol.fill(std::max(A.size(), B.size()), [&](size_t I) {
    return symbolFor(symbolFor(Tag, nameAt(A, I)), nameAt(B, I));
  });
  Out.inherit(A, B);
}

Threads Threads::where(const BlockValue &Condition) const {
  const Reach Open =
      Condition.From == Origin::Input ? Reach::Maybe : Reach::Unknown;
  Threads Result;
  Result.Come.fill(std::max(Come.size(), Condition.size()), [&](size_t I) {
    return std::min(Come[I], Condition.Symbol[I]   ? Open
                             : Condition.Number[I] ? Reach::Yes
                                                   : Reach::No);
  });
  Result.Rests = Rests | Condition.Rests;
  return Result;
}

} // namespace warplint
