// The edits that mend a warning. Each is missing where it would not be
// mechanical.

#ifndef WARPLINT_CHECKS_FIXES_H
#define WARPLINT_CHECKS_FIXES_H

#include "analysis/KernelModel.h"
#include "checks/Warning.h"

namespace clang {
class ASTContext;
class FloatingLiteral;
class ParmVarDecl;
} // namespace clang

namespace warplint {

using MaybeFix = std::optional<Warning::Fix>;

/// None of these edits a macro's body or a system header, and all keep the
/// file's line endings.
MaybeFix unrollLoops(llvm::ArrayRef<const Loop *> Loops);
MaybeFix markGridConstant(const clang::ParmVarDecl &Parameter);
MaybeFix padRows(const Object &Tile, int64_t Elements,
                 const KernelModel &Model);
MaybeFix keepResult(const Object &Holder);
MaybeFix suffixLiterals(llvm::ArrayRef<const clang::FloatingLiteral *> Literals,
                        const clang::ASTContext &Context);
/// All of \p Loads lie in \p L.
MaybeFix hoistLoads(llvm::ArrayRef<const Access *> Loads, const Loop &L);
MaybeFix waitBefore(const clang::Stmt &Statement,
                    const clang::FunctionDecl &Function);

} // namespace warplint

#endif
