// Which rule speaks for an access that several could report.

#ifndef WARPLINT_CHECKS_COMMON_PRECEDENCE_H
#define WARPLINT_CHECKS_COMMON_PRECEDENCE_H

#include "checks/common/Strides.h"
#include "checks/common/Warning.h"

namespace warplint {

/// The rule for a strided access; "" if none may report it.
llvm::StringRef ruleFor(const StridedAccess &S);

/// What one rule found in the kernel at hand.
struct RuleWarnings {
  llvm::StringRef Rule;
  std::vector<Warning> *Warnings = nullptr;
};

/// Marks the warnings whose loop another rule's default warning explains. A
/// rule that is switched off is not among \p All, and so silences nothing.
void markExplained(llvm::ArrayRef<RuleWarnings> All);

} // namespace warplint

#endif
