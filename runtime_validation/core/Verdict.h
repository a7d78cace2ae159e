// Turns measurements into verdicts.

#ifndef WARPLINT_VALIDATION_CORE_VERDICT_H
#define WARPLINT_VALIDATION_CORE_VERDICT_H

#include "core/Results.h"

namespace warplint::validate {

enum class Verdict { Confirmed, NoCost, Refuted, TooNoisy, WrongResult };

const char *spell(Verdict Judged);

Verdict judge(const Comparison &Measured);

/// Whether a result is wrong, or a default warning is not confirmed.
bool fails(const Outcome &Measured);

/// Whether a kernel's \p Actual output passes for the CPU's \p Expected one.
/// Integers must be equal; floats may differ by rounding. NaN never passes.
bool agrees(double Actual, double Expected, bool IsFloat);

} // namespace warplint::validate

#endif // WARPLINT_VALIDATION_CORE_VERDICT_H
