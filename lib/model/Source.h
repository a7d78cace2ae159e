// How the model relates to the source that it was built from.

#ifndef WARPLINT_MODEL_SOURCE_H
#define WARPLINT_MODEL_SOURCE_H

#include "model/KernelModel.h"
#include "clang/AST/OperationKinds.h"

namespace warplint {

/// The Op behind an arithmetic operator. Every ordering is Less.
Op operatorFor(clang::BinaryOperatorKind Kind);

/// Where \p P is in the user's own code: at the deepest inlined call there, and
/// at the first, in its Body if it has one. Both fall back on library code when
/// there is no other.
clang::SourceLocation innermostLocation(const Point &P);
clang::SourceLocation outermostLocation(const Point &P);

} // namespace warplint

#endif
