// The rules by name, for code that does not run them.

#ifndef WARPLINT_CHECKS_RULES_H
#define WARPLINT_CHECKS_RULES_H

#include "llvm/ADT/StringExtras.h"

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

/// The globs in a `Checks` setting that name `cuda-`, each after a comma. Only
/// those turn a rule off, so that a project's `-*,bugprone-*` does not.
inline std::string cudaGlobs(llvm::StringRef Checks) {
  llvm::SmallVector<llvm::StringRef> Globs;
  llvm::SplitString(Checks, Globs, ", \t\r\n");
  std::string Result;
  for (const llvm::StringRef Glob : Globs)
    if (Glob.ltrim('-').starts_with("cuda-"))
      Result += "," + Glob.str();
  return Result;
}

} // namespace warplint

#endif
