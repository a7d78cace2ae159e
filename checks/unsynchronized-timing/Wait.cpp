#include "checks/unsynchronized-timing/Wait.h"
#include "ast/SourceQueries.h"
#include "rewrite/Editor.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace warplint {

SharedRepair waitBefore(const Stmt &Statement, const FunctionDecl &Function,
                        WrittenCode &Code) {
  Editor Edits(Code);
  Edits.Holds.require(standsInBlock(Statement, Code.parents(Function)) &&
                          Code.startsStatement(Statement.getBeginLoc()),
                      Statement.getBeginLoc(),
                      "no statement can be put before this one");
  Edits.addLinesBefore(Statement, {"cudaDeviceSynchronize();"});
  Edits.Holds.assume("the time is meant to include the kernel");
  return Edits.finish("wait for the device here");
}

} // namespace warplint
