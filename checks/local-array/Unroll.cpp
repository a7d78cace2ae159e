#include "checks/local-array/Unroll.h"
#include "ast/SourceQueries.h"
#include "rewrite/Editor.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace warplint {

/// Whether \p L has a pragma in another `#if` branch, or a macro that may be
/// one.
static bool mayHavePragma(const Loop &L, WrittenCode &Code) {
  const SourceLocation At = L.At.Node->getBeginLoc();
  return llvm::any_of(Code.directivesBefore(At),
                      [](const auto &D) { return D.Name == "pragma"; }) ||
         (!Code.startsStatement(At) &&
          standsInBlock(*L.At.Node, Code.parents(*L.At.In->Function)));
}

SharedRepair unrollLoops(ArrayRef<const Loop *> Loops, WrittenCode &Code) {
  Editor Edits(Code);
  for (const Loop *L : Loops) {
    const SourceLocation At = L->At.Node->getBeginLoc();
    Edits.Holds.require(L->ExactTrips && !isa<LabelStmt>(L->At.Node), At,
                        "this loop has no constant trip count");
    Edits.Holds.require(L->Pragma || !mayHavePragma(*L, Code), At,
                        "macros may give this loop another pragma");
    if (L->Pragma)
      Edits.dropUnrollCount(*L->At.Node);
    else if (isCompiledForHost(*L->At.In->Function))
      // GCC warns of a pragma that it does not know.
      Edits.addLinesBefore(
          *L->At.Node, {"#ifdef __CUDA_ARCH__", "#pragma unroll", "#endif"});
    else
      Edits.addLinesBefore(*L->At.Node, {"#pragma unroll"});
  }
  return Edits.finish("unroll the loop fully");
}

} // namespace warplint
