// Makes a table of constants `static`.

#ifndef WARPLINT_CHECKS_LOCAL_ARRAY_STATIC_H
#define WARPLINT_CHECKS_LOCAL_ARRAY_STATIC_H

#include "model/KernelModel.h"
#include "rewrite/Uses.h"

namespace warplint {

/// Whether \p Array is filled with constants where it is declared, and never
/// changed.
bool isConstantTable(const Object &Array, const KernelModel &Model);

SharedRepair makeStatic(const clang::VarDecl &Table, UseClassifier &Uses);

} // namespace warplint

#endif
