#include "checks/unsynchronized-timing/Wait.h"
#include "ast/SourceQueries.h"
#include "checks/common/Editor.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace warplint {

MaybeFix waitBefore(const Stmt &Statement, const FunctionDecl &Function) {
  if (!standsInBlock(Statement, Function))
    return std::nullopt;
  Editor Edits(Function.getASTContext());
  Edits.addLineBefore(Statement, "cudaDeviceSynchronize();");
  return Edits.finish("wait for the device here",
                      "the time is meant to include the kernel");
}

} // namespace warplint
