// Quotients and remainders, however they are computed.

#ifndef WARPLINT_MODEL_DIVISIONS_H
#define WARPLINT_MODEL_DIVISIONS_H

#include "model/Value.h"

namespace warplint {

/// If \p V is a quotient by multiply and shift, with a divisor that is fixed at
/// run time, what it divides; otherwise null.
const Value *fastDividend(const Value *V);

/// The same for that and for `/`.
const Value *dividendOf(const Value *V);

/// If \p V is `n - q * d`, where q is a quotient of n, that q; otherwise null.
const Value *quotientBehind(const Value *V);

/// For that and for `%`, what it divides.
const Value *dividendOfRemainder(const Value *V);

/// Whether \p V is `t * n / threads`, where a thread's share of n items starts.
bool isShareOfThreads(const Value *V);

} // namespace warplint

#endif
