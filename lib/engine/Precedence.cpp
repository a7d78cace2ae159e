#include "engine/Precedence.h"
#include "llvm/ADT/DenseSet.h"

namespace warplint {

void markExplained(llvm::ArrayRef<RuleWarnings> All) {
  llvm::DenseSet<std::pair<llvm::StringRef, const Loop *>> Warned;
  for (const auto &[Rule, Warnings] : All)
    for (const Warning &W : *Warnings)
      if (W.InLoop && !W.Pedantic)
        Warned.insert({Rule, W.InLoop});
  for (const RuleWarnings &Own : All)
    for (Warning &W : *Own.Warnings)
      if (Warned.contains({W.YieldsTo, W.InLoop})) {
        W.ExplainedBy = W.YieldsTo;
        W.Edit.reset();
      }
}

} // namespace warplint
