// The rules by name, for code that does not run them.

#ifndef WARPLINT_CHECKS_RULES_H
#define WARPLINT_CHECKS_RULES_H

#include "finding/Evidence.h"
#include "llvm/ADT/StringExtras.h"

namespace warplint {

enum class CostKind : uint8_t {
  Time,
  TimeAndMemory,
  Benchmark, ///< What is measured is not what was meant.
  Bug,
};

enum class FixKind : uint8_t {
  None,
  Unsafe, ///< It assumes something, and says what.
  Safe,
};

struct Rule {
  llvm::StringLiteral Name;
  CostKind Cost;
  Evidence ShownBy;
  FixKind Fix;
  llvm::StringLiteral Summary;
};

inline constexpr Rule Rules[] = {
#define RULE(Name, Class, Cost, ShownBy, Fix, Summary)                         \
  {Name, CostKind::Cost, Evidence::ShownBy, FixKind::Fix, Summary},
#include "checks/Rules.def"
};

/// \p Name must be one of theirs.
inline const Rule &ruleNamed(llvm::StringRef Name) {
  return *llvm::find_if(Rules, [&](const Rule &R) { return R.Name == Name; });
}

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
