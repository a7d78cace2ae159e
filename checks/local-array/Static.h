// Makes a table of constants `static`.

#ifndef WARPLINT_CHECKS_LOCAL_ARRAY_STATIC_H
#define WARPLINT_CHECKS_LOCAL_ARRAY_STATIC_H

#include "ast/WrittenCode.h"
#include "checks/common/Warning.h"

namespace warplint {

/// Whether \p Array is filled with constants where it is declared, and never
/// changed.
bool isConstantTable(const Object &Array, const KernelModel &Model);

MaybeFix makeStatic(const clang::VarDecl &Table, WrittenCode &Code);

} // namespace warplint

#endif
