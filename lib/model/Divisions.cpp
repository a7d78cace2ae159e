#include "model/Divisions.h"

namespace warplint {

static bool isGiven(const Value *V) {
  return V->is(Op::Argument) ||
         (V->is(Op::Load) && splitOffset(V->address()).first &&
          splitOffset(V->address()).first->isLeaf());
}

/// The other factor of a product with a magic number.
static const Value *factorOf(const Value *V) {
  if (!V->is(Op::Mul) || isGiven(V->lhs()) == isGiven(V->rhs()))
    return nullptr;
  return isGiven(V->lhs()) ? V->rhs() : V->lhs();
}

static const Value *upperHalfOf(const Value *V) {
  if (!V->is(Op::Shr))
    return nullptr;
  const auto [Shift, Fixed] = splitOffset(V->rhs());
  return Fixed >= 32 || (Shift && isGiven(Shift)) ? factorOf(V->lhs())
                                                  : nullptr;
}

const Value *fastDividend(const Value *V) {
  // A divisor of 1 has no magic number.
  if (V->is(Op::Select))
    return V->ifTrue()->is(Op::Shr) && fastDividend(V->ifTrue()) == V->ifFalse()
               ? V->ifFalse()
           : V->ifFalse()->is(Op::Shr) &&
                   fastDividend(V->ifFalse()) == V->ifTrue()
               ? V->ifTrue()
               : nullptr;
  if (!V->is(Op::Shr))
    return nullptr;
  if (const Value *N = upperHalfOf(V))
    return N;
  if (V->rhs()->is(Op::Constant))
    return nullptr;
  // The upper half may be corrected, as in '(hi + n) >> s'.
  const Value *Found = nullptr;
  unsigned Seen = 0;
  walk(V->lhs(), [&](const Value *Part) {
    Found = Found ? Found : upperHalfOf(Part);
    return !Found && ++Seen < 8 &&
           (Part->is(Op::Add) || Part->is(Op::Sub) || Part->is(Op::Shr));
  });
  return Found;
}

const Value *dividendOf(const Value *V) {
  return V->is(Op::Div) ? V->lhs() : fastDividend(V);
}

const Value *quotientBehind(const Value *V) {
  if (!V->is(Op::Sub) || !V->rhs()->is(Op::Mul))
    return nullptr;
  for (const auto &[Quotient, Divisor] :
       {std::pair{V->rhs()->lhs(), V->rhs()->rhs()},
        {V->rhs()->rhs(), V->rhs()->lhs()}})
    if (dividendOf(Quotient) == V->lhs() &&
        (Quotient->is(Op::Div) ? Quotient->rhs() == Divisor : isGiven(Divisor)))
      return Quotient;
  return nullptr;
}

const Value *dividendOfRemainder(const Value *V) {
  return V->is(Op::Rem) || quotientBehind(V) ? V->lhs() : nullptr;
}

bool isShareOfThreads(const Value *V) {
  if (!V->is(Op::Div) || !factorOf(V->lhs()))
    return false;
  const Value *Threads = V->rhs();
  return Threads->is(Op::BlockDim) ||
         (Threads->is(Op::Mul) && (Threads->lhs()->is(Op::BlockDim) ||
                                   Threads->rhs()->is(Op::BlockDim)));
}

} // namespace warplint
