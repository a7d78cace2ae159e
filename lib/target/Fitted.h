// The constants that Fitted.def lists.

#ifndef WARPLINT_TARGET_FITTED_H
#define WARPLINT_TARGET_FITTED_H

#include "llvm/ADT/StringRef.h"

namespace warplint {

struct FittedConstants {
#define FITTED(Name, Value) double Name = Value;
#include "target/Fitted.def"
};

/// Holds trial values, as in "Margin=1.2,LoopTime=5", while they are fitted.
inline constexpr llvm::StringLiteral FittedVariable = "WARPLINT_FITTED";

const FittedConstants &fitted();

} // namespace warplint

#endif
