// Tables that every thread fills alike, and the edit that has the compiler fill
// them once.

#ifndef WARPLINT_CHECKS_LOCAL_ARRAY_COMPUTEDTABLE_H
#define WARPLINT_CHECKS_LOCAL_ARRAY_COMPUTEDTABLE_H

#include "model/KernelModel.h"
#include "rewrite/Uses.h"

namespace warplint {

/// The loop that alone writes \p Array, with what its counter and constants
/// give; or null.
const Loop *fillingLoop(const Object &Array, const KernelModel &Model);

SharedRepair makeConstexpr(const clang::VarDecl &Table, const Loop &Fill,
                           UseClassifier &Uses);

} // namespace warplint

#endif
