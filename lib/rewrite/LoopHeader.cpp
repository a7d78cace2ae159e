#include "rewrite/LoopHeader.h"
#include "ast/SourceQueries.h"
#include "model/Source.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace warplint {

bool isWordOrMore(QualType T, const ASTContext &Context) {
  return T->isBuiltinType() && T->isArithmeticType() &&
         !T.isVolatileQualified() &&
         llvm::is_contained({32U, 64U}, Context.getTypeSize(T));
}

static bool readHeader(LoopHeader &Into, const ASTContext &Context) {
  auto &[For, Counter, Test, Step] = Into;
  const auto *Start = dyn_cast_or_null<DeclStmt>(For->getInit());
  Counter = Start && Start->isSingleDecl()
                ? dyn_cast<VarDecl>(Start->getSingleDecl())
                : nullptr;
  Test = dyn_cast_or_null<BinaryOperator>(For->getCond());
  if (!Counter || !Counter->getInit() ||
      Counter->getInitStyle() != VarDecl::CInit ||
      Counter->getType()->getContainedAutoType() ||
      !Counter->getType()->isIntegerType() ||
      !isWordOrMore(Counter->getType(), Context) ||
      !isPlain(*Counter->getInit()) || !Test ||
      !llvm::is_contained({BO_LT, BO_LE}, Test->getOpcode()) ||
      variableIn(*Test->getLHS()) != Counter || !For->getInc())
    return false;
  if (const auto *Next = dyn_cast<UnaryOperator>(For->getInc()))
    return Next->isIncrementOp() && variableIn(*Next->getSubExpr()) == Counter;
  const auto *Add = dyn_cast<CompoundAssignOperator>(For->getInc());
  Step = Add ? Add->getRHS() : nullptr;
  return Add && Add->getOpcode() == BO_AddAssign &&
         variableIn(*Add->getLHS()) == Counter &&
         Step->getType()->isIntegerType();
}

std::optional<LoopHeader> headerOf(const Loop &L, UseClassifier &Uses,
                                   Proof &Holds) {
  LoopHeader Header{dyn_cast<ForStmt>(L.At.Node)};
  if (!Holds.require(Header.For && readHeader(Header, Uses.Code.Context),
                     innermostLocation(L.At),
                     "this loop does not count one variable up to a bound"))
    return std::nullopt;
  const FunctionDecl &In = *L.At.In->Function;
  const ParentMap &Parents = Uses.Code.parents(In);
  forEachNode(*Header.For->getBody(), [&](const Stmt &S) {
    const Stmt *Left = &S;
    while (isa<BreakStmt>(S) &&
           !isa<ForStmt, WhileStmt, DoStmt, SwitchStmt, CXXForRangeStmt>(Left))
      Left = Parents.getParent(Left);
    Holds.require(!isa<ReturnStmt>(S) && Left != Header.For, S.getBeginLoc(),
                  "this leaves the loop early");
    if (const auto *Name = dyn_cast<DeclRefExpr>(&S);
        Name && Name->getDecl() == Header.Counter)
      Holds.require(Uses.classify(*Name, In) == Use::Read, S.getBeginLoc(),
                    "this may change the loop's counter");
  });
  return Holds.refusal() ? std::nullopt : std::optional(Header);
}

void assumeNoOverflow(const VarDecl &Counter, Proof &Holds) {
  if (Counter.getASTContext().getTypeSize(Counter.getType()) < 64)
    Holds.assume("a longer step does not overflow '" +
                 Counter.getNameAsString() + "'");
}

} // namespace warplint
