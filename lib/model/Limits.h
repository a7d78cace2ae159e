// Bounds on the work spent on one kernel. Past one, the kernel is skipped.

#ifndef WARPLINT_MODEL_LIMITS_H
#define WARPLINT_MODEL_LIMITS_H

namespace warplint::limits {

/// Calls inlined within one another.
constexpr unsigned CallDepth = 200;
/// Statements, expressions and calls within one another.
constexpr unsigned Nesting = 4000;
/// Loops within one another.
constexpr unsigned LoopDepth = 64;
/// Statements and expressions interpreted, callees included.
constexpr unsigned Steps = 20'000'000;
/// The same for a device function without a caller. A unit may have many.
constexpr unsigned FunctionSteps = 200'000;
/// Symbolic values created.
constexpr unsigned Values = 2'000'000;

/// An index computed by a longer chain than this is unknown. The rest of the
/// kernel is still analysed.
constexpr unsigned IndexDepth = 400;

/// Of the launches with one block shape, this many that differ in their grid or
/// arguments are evaluated.
constexpr unsigned LaunchesOfOneShape = 32;

} // namespace warplint::limits

#endif
