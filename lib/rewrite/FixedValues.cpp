#include "rewrite/FixedValues.h"
#include "ast/SourceQueries.h"
#include "rewrite/OtherBuilds.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace warplint {

const Expr *onlyValueOf(const VarDecl &Variable, SourceLocation Use,
                        WrittenCode &Code) {
  if (isa<ParmVarDecl>(Variable) || !Variable.getInit() ||
      Variable.getType()->isReferenceType() || otherType(Variable, Use, Code) ||
      Code.isConditional(Variable.getLocation(), Use))
    return nullptr;
  if (Variable.getType().isConstQualified())
    return Variable.getInit();
  const auto *Host = dyn_cast<FunctionDecl>(Variable.getDeclContext());
  if (!Host)
    return nullptr;
  const ParentMap &Parents = Code.parents(*Host);
  const auto Written = Code.mentions(Variable.getName(), *Host->getBody());
  if (!Written)
    return nullptr;
  std::vector<SourceLocation> Unseen = *Written;
  const SourceManager &Sources = Code.Context.getSourceManager();
  llvm::erase(Unseen, Sources.getSpellingLoc(Variable.getLocation()));
  for (const DeclRefExpr *Name : usesOf(Variable, *Host->getBody())) {
    const Stmt *User = Parents.getParent(Name);
    while (isa_and_nonnull<MemberExpr, ParenExpr>(User))
      User = Parents.getParent(User);
    // What a lambda does with a capture is in its body.
    if (const auto *Lambda = dyn_cast_or_null<LambdaExpr>(User);
        Lambda &&
        llvm::none_of(Lambda->captures(), [&](const LambdaCapture &C) {
          return Lambda->isInitCapture(&C);
        }))
      continue;
    const auto *Cast = dyn_cast_or_null<ImplicitCastExpr>(User);
    if (!Cast || (Cast->isGLValue() && !Cast->getType().isConstQualified()))
      return nullptr;
    llvm::erase(Unseen, Sources.getSpellingLoc(Name->getLocation()));
  }
  return Unseen.empty() ? Variable.getInit() : nullptr;
}

/// Deeper chains of variables are taken to vary.
constexpr unsigned MaxSteps = 6;

static bool isSettled(const Expr &E, WrittenCode &Code, unsigned Steps) {
  bool Settled = Steps && !Code.meaningVaries(E.getSourceRange());
  forEachNode(E, [&](const Stmt &S) {
    Settled &= !isa<CallExpr, CXXThisExpr, SubstNonTypeTemplateParmExpr,
                    UnaryExprOrTypeTraitExpr>(S);
    if (const VarDecl *Variable =
            Settled && isa<DeclRefExpr>(S) ? variableIn(S) : nullptr) {
      const Expr *Value = onlyValueOf(*Variable, S.getBeginLoc(), Code);
      Settled = Value && isSettled(*Value, Code, Steps - 1);
    }
  });
  return Settled;
}

bool isSettled(const Expr &E, WrittenCode &Code) {
  return isSettled(E, Code, MaxSteps);
}

} // namespace warplint
