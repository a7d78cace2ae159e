#include "checks/local-array/Unroll.h"
#include "ast/SourceQueries.h"
#include "checks/common/Editor.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace warplint {

MaybeFix unrollLoops(ArrayRef<const Loop *> Loops) {
  Editor Edits(Loops.front()->At.In->Function->getASTContext());
  for (const Loop *L : Loops) {
    if (!L->ExactTrips || isa<LabelStmt>(L->At.Node))
      return std::nullopt;
    if (L->Pragma)
      Edits.dropUnrollCount(*L->At.Node);
    else
      Edits.addLineBefore(*L->At.Node, "#pragma unroll");
  }
  return Edits.finish("unroll the loop fully");
}

} // namespace warplint
