// The rules by name, for code that does not run them.

#ifndef WARPLINT_CHECKS_RULES_H
#define WARPLINT_CHECKS_RULES_H

#include "llvm/ADT/StringRef.h"

namespace warplint {

struct Rule {
  llvm::StringLiteral Name, Summary;
};

inline constexpr Rule Rules[] = {
#define RULE(Name, Class, Summary) {Name, Summary},
#include "checks/Rules.def"
};

/// Not a rule: how the plugin says that a kernel was skipped.
inline constexpr llvm::StringLiteral NotAnalysed = "cuda-not-analysed";

} // namespace warplint

#endif
