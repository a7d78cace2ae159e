#include "host/DeadCalls.h"
#include "ast/SourceQueries.h"
#include "host/HostWrites.h"

using namespace clang;

namespace warplint {

/// As that of `std::gcd(16 / sizeof(T), n)` or `std::min(4, n)`.
static int64_t upperBound(const Expr &Whole, const ASTContext &Context) {
  const Expr &E = *Whole.IgnoreImplicit()->IgnoreParenImpCasts();
  if (const std::optional<int64_t> N = integerConstant(E, Context))
    return *N;
  if (const auto *Name = dyn_cast<DeclRefExpr>(&E))
    if (const auto *Variable = dyn_cast<VarDecl>(Name->getDecl());
        Variable && Variable->isLocalVarDecl() && Variable->getInit() &&
        Variable->getType().isConstQualified() &&
        usesOf(*Variable, *Variable->getInit()).empty())
      return upperBound(*Variable->getInit(), Context);
  if (const auto *Choice = dyn_cast<ConditionalOperator>(&E))
    return std::max(upperBound(*Choice->getTrueExpr(), Context),
                    upperBound(*Choice->getFalseExpr(), Context));
  int64_t Most = INT64_MAX;
  if (const HostCall Call(E);
      Call.Callee && Call.Callee->getIdentifier() &&
      isInLibrary(*Call.Callee) &&
      llvm::is_contained({"min", "gcd"}, Call.Callee->getName()))
    for (const Expr *Argument : Call.Arguments)
      if (const int64_t Own = upperBound(*Argument, Context); Own > 0)
        Most = std::min(Most, Own);
  return Most;
}

static bool leavesSwitch(const Stmt *S) {
  while (const auto *Label = dyn_cast<SwitchCase>(S))
    S = Label->getSubStmt();
  if (const auto *Block = dyn_cast<CompoundStmt>(S))
    return !Block->body_empty() && leavesSwitch(Block->body_back());
  return isa<BreakStmt, ReturnStmt, ContinueStmt>(S);
}

/// \p Part is a statement of the switch's body.
static bool isDeadCase(const SwitchStmt &Switch, const Stmt *Part,
                       const ASTContext &Context) {
  const std::optional<int64_t> Exact =
      integerConstant(*Switch.getCond(), Context);
  const int64_t Most = upperBound(*Switch.getCond(), Context);
  auto MayMatch = [&](const CaseStmt &Case) {
    const std::optional<int64_t> N = integerConstant(*Case.getLHS(), Context);
    return !N || Case.getRHS() || (Exact ? N == Exact : N <= Most);
  };
  bool TakesDefault = true;
  for (const SwitchCase *Label = Switch.getSwitchCaseList(); Label && Exact;
       Label = Label->getNextSwitchCase())
    if (const auto *Case = dyn_cast<CaseStmt>(Label))
      TakesDefault &= integerConstant(*Case->getLHS(), Context) != Exact;

  bool Entered = false;
  for (const Stmt *S : Switch.getBody()->children()) {
    for (const auto *Label = dyn_cast<SwitchCase>(S); Label;
         Label = dyn_cast<SwitchCase>(Label->getSubStmt()))
      Entered |= isa<CaseStmt>(Label) ? MayMatch(*cast<CaseStmt>(Label))
                                      : TakesDefault;
    if (S == Part)
      break;
    Entered &= !leavesSwitch(S);
  }
  return !Entered;
}

bool DeadCalls::isDead(const Expr &Call, const FunctionDecl &Function) {
  const ASTContext &Context = Function.getASTContext();
  const ParentMap &Map =
      Parents.try_emplace(&Function, Function.getBody()).first->second;
  const Stmt *Part = &Call;
  auto RulesOut = [&](const Expr *Test, const Stmt *Then, const Stmt *Else) {
    const std::optional<int64_t> N =
        Test ? integerConstant(*Test, Context) : std::nullopt;
    return N && Part == (*N ? Else : Then);
  };
  for (const Stmt *S = Map.getParent(Part); S; Part = S, S = Map.getParent(S)) {
    const auto *If = dyn_cast<IfStmt>(S);
    const auto *Choice = dyn_cast<ConditionalOperator>(S);
    const auto *Switch = dyn_cast_or_null<SwitchStmt>(Map.getParent(S));
    if ((If && RulesOut(If->getCond(), If->getThen(), If->getElse())) ||
        (Choice && RulesOut(Choice->getCond(), Choice->getTrueExpr(),
                            Choice->getFalseExpr())) ||
        (Switch && isa<CompoundStmt>(S) && isDeadCase(*Switch, Part, Context)))
      return true;
  }
  return false;
}

} // namespace warplint
