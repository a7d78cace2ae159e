#include "checks/unsynchronized-timing/Wait.h"
#include "ast/SourceQueries.h"
#include "checks/common/Editor.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace warplint {

MaybeFix waitBefore(const Stmt &Statement, const FunctionDecl &Function,
                    WrittenCode &Code) {
  if (!standsInBlock(Statement, Code.parents(Function)) ||
      !Code.startsStatement(Statement.getBeginLoc()))
    return std::nullopt;
  Editor Edits(Code);
  Edits.addLinesBefore(Statement, {"cudaDeviceSynchronize();"});
  return Edits.finish("wait for the device here",
                      "the time is meant to include the kernel");
}

} // namespace warplint
