// Which rule speaks for an access that several could report.

#ifndef WARPLINT_ENGINE_PRECEDENCE_H
#define WARPLINT_ENGINE_PRECEDENCE_H

#include "engine/Warning.h"

namespace warplint {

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
