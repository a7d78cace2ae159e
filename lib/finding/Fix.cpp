#include "finding/Fix.h"
#include "llvm/ADT/StringExtras.h"

namespace warplint {

std::string Fix::assumption() const {
  return llvm::join(Assumptions, ", and that ");
}

void Fix::assume(llvm::ArrayRef<std::string> Clauses) {
  for (const std::string &Clause : Clauses)
    if (Edits && !llvm::is_contained(Assumptions, Clause))
      Assumptions.push_back(Clause);
}

} // namespace warplint
