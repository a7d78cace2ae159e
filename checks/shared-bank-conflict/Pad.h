// Lengthens the rows of a shared tile.

#ifndef WARPLINT_CHECKS_SHARED_BANK_CONFLICT_PAD_H
#define WARPLINT_CHECKS_SHARED_BANK_CONFLICT_PAD_H

#include "ast/WrittenCode.h"
#include "checks/common/Warning.h"
#include "clang/AST/Expr.h"

namespace warplint {

MaybeFix padRows(const Object &Tile, int64_t Elements, const KernelModel &Model,
                 WrittenCode &Code);

} // namespace warplint

#endif
