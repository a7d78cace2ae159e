// Lengthens the rows of a shared tile.

#ifndef WARPLINT_CHECKS_SHARED_BANK_CONFLICT_PAD_H
#define WARPLINT_CHECKS_SHARED_BANK_CONFLICT_PAD_H

#include "model/KernelModel.h"
#include "rewrite/Uses.h"

namespace warplint {

SharedRepair padRows(const Object &Tile, int64_t Elements, UseClassifier &Uses);

/// The tiles of \p Model in which a subscript runs past its row.
std::vector<const clang::VarDecl *> tilesWalkedFlat(const KernelModel &Model);

constexpr llvm::StringLiteral StaysInRows =
    "no subscript runs past the end of its row";

} // namespace warplint

#endif
