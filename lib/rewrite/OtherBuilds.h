// What the same text may mean under other macros and template arguments.
//
// A model has one instantiation under one set of macros, and an edit changes
// them all. Each of these finds why a fact of the model may not carry over.

#ifndef WARPLINT_REWRITE_OTHERBUILDS_H
#define WARPLINT_REWRITE_OTHERBUILDS_H

#include "ast/WrittenCode.h"
#include "model/KernelModel.h"
#include "prove/Proof.h"

namespace warplint {

/// Why a template may have instantiations that this unit lacks.
MaybeObstacle otherInstantiations(const clang::FunctionDecl &Function,
                                  WrittenCode &Code);

/// Why a function may have callers here that were not parsed, or other template
/// arguments.
MaybeObstacle otherCallers(const clang::FunctionDecl &Function,
                           WrittenCode &Code);

/// Why other macros may give \p Declared another type, for the code at \p Use.
MaybeObstacle otherType(const clang::DeclaratorDecl &Declared,
                        clang::SourceLocation Use, WrittenCode &Code);

/// The same, or another size.
MaybeObstacle otherSize(const clang::VarDecl &Declared, WrittenCode &Code);

/// What \p Pointer points to, as it is written for every instantiation and
/// build; or null, with the reason in \p Holds.
clang::QualType writtenPointee(const clang::VarDecl &Pointer,
                               clang::SourceLocation Use, WrittenCode &Code,
                               Proof &Holds);

/// Why a real number in the statement around \p E may have another precision.
MaybeObstacle otherPrecision(const clang::Expr &E,
                             const clang::FunctionDecl &In, WrittenCode &Code);

/// Why \p L, with all that it calls, may do something that \p Model lacks.
MaybeObstacle otherWork(const Loop &L, const KernelModel &Model,
                        WrittenCode &Code);

} // namespace warplint

#endif
