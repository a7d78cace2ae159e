#include "checks/common/Precedence.h"
#include "llvm/ADT/DenseSet.h"

namespace warplint {

/// Of each pair, the second is silent in a loop that the first warns of.
constexpr std::pair<llvm::StringRef, llvm::StringRef> LoopPrecedence[] = {
    // Both come from one possible alias, and the loads cost more.
    {"cuda-block-uniform-load", "cuda-global-accumulator"},
};

llvm::StringRef ruleFor(const StridedAccess &S) {
  switch (S.Is) {
  case StridedAccess::Shape::Slice:
    return "cuda-non-interleaved-buffer";
  case StridedAccess::Shape::View:
    // Its stride may be 1, which would make a warning untrue.
    return "";
  default:
    return "cuda-strided-access";
  }
}

void markExplained(llvm::ArrayRef<RuleWarnings> All) {
  for (const auto &[First, Second] : LoopPrecedence) {
    llvm::DenseSet<const Loop *> Explained;
    for (const auto &[Rule, Warnings] : All)
      for (const Warning &W : *Warnings)
        if (Rule == First && W.InLoop && !W.Pedantic)
          Explained.insert(W.InLoop);
    for (const auto &[Rule, Warnings] : All)
      if (Rule == Second)
        for (Warning &W : *Warnings)
          if (Explained.contains(W.InLoop)) {
            W.ExplainedBy = First;
            W.Edit.reset();
          }
  }
}

} // namespace warplint
