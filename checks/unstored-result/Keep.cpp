#include "checks/unstored-result/Keep.h"
#include "ast/Instantiations.h"
#include "ast/SourceQueries.h"
#include "rewrite/Editor.h"
#include "rewrite/OtherBuilds.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace warplint {

constexpr llvm::StringLiteral Header = "warplint/keep.cuh";

/// The last statement of the variable's own block that names it.
static const Stmt *lastMention(const VarDecl &Variable,
                               const FunctionDecl &Function) {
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
  const auto *Attributed = dyn_cast_or_null<AttributedStmt>(Last);
  return Attributed ? Attributed->getSubStmt() : Last;
}

SharedRepair keepResult(const Object &Holder, UseClassifier &Uses) {
  const VarDecl &Variable = *Holder.Variable;
  if (Holder.In != Space::Local || isa<ParmVarDecl>(Variable))
    return nullptr;
  WrittenCode &Code = Uses.Code;
  const FunctionDecl &Function = *Holder.Scope->Function;
  const SourceLocation At = Variable.getLocation();
  Editor Edits(Code);
  Proof &Holds = Edits.Holds;
  Holds.require(!isCompiledForHost(Function), Function.getLocation(),
                "this function is compiled for the host too");
  Holds.require(Code.canInclude(Header), At,
                "<" + Header + "> is not on the search path");

  const struct Uses &All = Uses.usesOf(Variable, Function);
  Holds.requireNo(All.Incomplete);
  for (const VarDecl *Form : All.Declarations)
    if (const QualType T = Form->getType(); T->isDependentType())
      Holds.requireNo(otherInstantiations(Function, Code));
    else
      Holds.require(T.isTriviallyCopyableType(Code.Context) &&
                        !T.isVolatileQualified(),
                    At, "its type cannot be copied as bytes");
  Holds.requireNo(otherType(Variable, At, Code));

  const std::string Call = "warplint::keep(" + Variable.getNameAsString() + ")";
  const Stmt *Last = lastMention(Variable, Function);
  if (Holds.require(
          Last && !isa<ReturnStmt>(Last) &&
              Code.inOneBranch(At, Last->getEndLoc()) &&
              (!isa<IfStmt>(Last) || !Code.hasDirective(*Function.getBody())),
          At, "no statement can be put after its last use")) {
    Edits.addLinesAfter(*Last, {Call + ";"});
    Edits.include(Header, At);
  }
  Holds.assume("the work is there to be timed");
  return Edits.finish("call '" + Call + "'");
}

} // namespace warplint
