#include "checks/unstored-result/Keep.h"
#include "ast/SourceQueries.h"
#include "checks/common/Editor.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace warplint {

constexpr llvm::StringLiteral Header = "warplint/keep.cuh";

MaybeFix keepResult(const Object &Holder, WrittenCode &Code) {
  const VarDecl &Variable = *Holder.Variable;
  ASTContext &Context = Variable.getASTContext();
  if (Holder.In != Space::Local || isa<ParmVarDecl>(Variable) ||
      !Variable.getType().isTriviallyCopyableType(Context) ||
      Variable.getType().isVolatileQualified())
    return std::nullopt;
  const FunctionDecl &Function = *Holder.Scope->Function;
  if (isCompiledForHost(Function) || !Code.canInclude(Header))
    return std::nullopt;
  // The last statement of the variable's own block that names it.
  const Stmt *Last = nullptr;
  forEachNode(*Function.getBody(), [&](const Stmt &Block) {
    bool Declared = false;
    if (isa<CompoundStmt>(Block))
      for (const Stmt *S : Block.children()) {
        const auto *Declarations = dyn_cast<DeclStmt>(S);
        const bool Declares =
            Declarations &&
            llvm::is_contained(Declarations->decls(), &Variable);
        Declared |= Declares;
        if (Declares || (Declared && !usesOf(Variable, *S).empty()))
          Last = S;
      }
  });
  if (!Last || isa<ReturnStmt>(Last))
    return std::nullopt;
  if (const auto *Attributed = dyn_cast<AttributedStmt>(Last))
    Last = Attributed->getSubStmt();

  Editor Edits(Code);
  const std::string Call = "warplint::keep(" + Variable.getNameAsString() + ")";
  Edits.addLineAfter(*Last, Call + ";");
  Edits.include(Header, Variable.getLocation());
  return Edits.finish("call '" + Call + "'", "the work is there to be timed");
}

} // namespace warplint
