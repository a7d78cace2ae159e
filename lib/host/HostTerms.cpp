#include "host/HostTerms.h"
#include "ast/SourceQueries.h"
#include "host/LaunchCall.h"
#include "clang/AST/ASTContext.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace warplint {

/// What lies beyond is an unknown.
constexpr unsigned MaxTermNodes = 500;

static Term truncated(Term T) { return {"trunc", 0, {std::move(T)}}; }

/// PyTorch's methods whose result has the sizes of their tensor.
static bool keepsSizes(const HostCall &Call) {
  return Call.Object && Call.Callee->getIdentifier() &&
         (Call.Callee->getName().contains("packed_accessor") ||
          Call.Callee->getName() == "contiguous");
}

/// The `if` that has \p Statement as a line of its first branch.
static const IfStmt *guardOf(const Stmt *Statement, const ParentMap &Parents) {
  while (isa_and_nonnull<ExprWithCleanups>(Parents.getParent(Statement)))
    Statement = Parents.getParent(Statement);
  if (isa_and_nonnull<CompoundStmt>(Parents.getParent(Statement)))
    Statement = Parents.getParent(Statement);
  const auto *If = dyn_cast_or_null<IfStmt>(Parents.getParent(Statement));
  return If && If->getThen() == Statement && If->getCond() ? If : nullptr;
}

HostTerms::HostTerms(const FunctionDecl &Function)
    : Context(Function.getASTContext()), Writes(Function) {}

Term HostTerms::of(const Expr &E, const FieldDecl *Field) {
  Nodes = 0;
  return termOf(&E, Field, nullptr);
}

Term HostTerms::ofSize(const Expr &Tensor, unsigned Axis) {
  return {"size", 0, {of(Tensor), {"", static_cast<double>(Axis)}}};
}

/// What it is made of is then part of the rest.
Term HostTerms::unknown(const Expr &E, const FieldDecl *Field, const Helper *In,
                        unsigned Version) {
  forEachHostNode(E, {}, [&](const Stmt &S) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(&S))
      Opaque.insert(Name->getDecl());
  });
  Term T{llvm::join_items(' ', llvm::utohexstr(hashOfHostCode(E, {}, Context)),
                          Field ? Field->getName() : "",
                          llvm::utostr(Version))};
  for (; In; In = In->Caller)
    for (const Expr *Given : In->Arguments)
      T.Name += unknown(*Given, nullptr, nullptr).Name;
  return T;
}

Term HostTerms::combine(StringRef Operator, ArrayRef<const Expr *> Operands,
                        const Helper *In) {
  Term T{Operator.str()};
  for (const Expr *Operand : Operands)
    T.Operands.push_back(termOf(Operand, nullptr, In));
  return T;
}

Term HostTerms::termOf(const Expr *E, const FieldDecl *Field,
                       const Helper *In) {
  while (const Expr *Inner = transparentOperand(*E))
    E = Inner;
  if (++Nodes > MaxTermNodes || E->containsErrors())
    return unknown(*E, Field, In);
  if (E->getType()->isIntegralOrEnumerationType())
    if (const auto Number = integerConstant(*E, Context))
      return {"", static_cast<double>(*Number)};
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(E))
    return termOf(Temporary->getSubExpr(), Field, In);
  if (const auto *Real = dyn_cast<FloatingLiteral>(E))
    return {"", Real->getValueAsApproximateDouble()};
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return Cast->getCastKind() == CK_FloatingToIntegral
               ? combine("trunc", Cast->getSubExpr(), In)
           : Cast->getCastKind() == CK_IntegralToBoolean
               ? Term{"!=", 0, {termOf(Cast->getSubExpr(), Field, In), {}}}
               : termOf(Cast->getSubExpr(), Field, In);
  if (const auto *Name = dyn_cast<DeclRefExpr>(E))
    return termOfName(*Name, Field, In);
  if (const auto *Member = dyn_cast<MemberExpr>(E);
      Member && !Field && !Member->isArrow())
    if (const auto *Own = dyn_cast<FieldDecl>(Member->getMemberDecl()))
      return termOf(Member->getBase(), Own, In);
  if (const auto *Choice = dyn_cast<ConditionalOperator>(E))
    return {"?",
            0,
            {termOf(Choice->getCond(), nullptr, In),
             termOf(Choice->getTrueExpr(), Field, In),
             termOf(Choice->getFalseExpr(), Field, In)}};
  if (const auto *Binary = dyn_cast<BinaryOperator>(E);
      Binary && !Binary->isAssignmentOp() && !Binary->isCommaOp()) {
    Term T = combine(Binary->getOpcodeStr(),
                     {Binary->getLHS(), Binary->getRHS()}, In);
    return T.Name == "/" && E->getType()->isIntegerType()
               ? truncated(std::move(T))
               : T;
  }
  return termOfCall(*E, Field, In);
}

Term HostTerms::termOfCall(const Expr &E, const FieldDecl *Field,
                           const Helper *In) {
  const HostCall Call(E);
  if (!Call.Callee)
    return unknown(E, Field, In);
  if (!Field && keepsSizes(Call))
    return termOf(Call.Object, nullptr, In);
  if (Call.Object)
    return Call.Callee->getIdentifier() && Call.Callee->getName() == "size" &&
                   Call.Arguments.size() == 1
               ? combine("size", {Call.Object, Call.Arguments.front()}, In)
               : unknown(E, Field, In);
  if (const auto *Make = dyn_cast<CXXConstructorDecl>(Call.Callee))
    return Make->isCopyOrMoveConstructor()
               ? termOf(Call.Arguments.front(), Field, In)
           : Field && isDim3(E.getType()) && Call.Arguments.size() == 3
               ? termOf(Call.Arguments[Field->getFieldIndex()], nullptr, In)
               : unknown(E, Field, In);
  if (Call.Callee->getIdentifier() && isInLibrary(*Call.Callee))
    for (const StringRef Known : {"min", "max", "ceil", "floor"})
      if (Call.Callee->getName().rtrim('f') == Known &&
          Call.Arguments.size() == (Known.size() == 3 ? 2 : 1))
        return combine(Known, Call.Arguments, In);

  const FunctionDecl *Body = nullptr;
  const auto *Block = Call.Callee->hasBody(Body)
                          ? dyn_cast_or_null<CompoundStmt>(Body->getBody())
                          : nullptr;
  const auto *Return =
      Block ? dyn_cast_or_null<ReturnStmt>(Block->body_back()) : nullptr;
  unsigned Returns = 0;
  if (Return)
    forEachNode(*Block, [&](const Stmt &S) { Returns += isa<ReturnStmt>(S); });
  if (Returns != 1 || !Return->getRetValue() ||
      Call.Arguments.size() != Body->getNumParams())
    return unknown(E, Field, In);
  const HostWrites Own(*Body);
  const Helper Inner{Body, Call.Arguments, In, &Own};
  return termOf(Return->getRetValue(), Field, &Inner);
}

Term HostTerms::termOfName(const DeclRefExpr &Name, const FieldDecl *Field,
                           const Helper *In) {
  const auto *Variable = dyn_cast<VarDecl>(Name.getDecl());
  if (!Variable || !Variable->hasLocalStorage())
    return unknown(Name, Field, nullptr);
  const HostWrites &Own = In ? *In->Writes : Writes;
  const Selector Step{Field};
  const Selectors Part = Selectors(Step).take_front(Field != nullptr);
  SmallVector<HostWrites::Write, 2> Latest;
  Own.before(&Name, Variable, Part, /*Later=*/false,
             [&](const HostWrites::Write &W) {
               Latest.push_back(W);
               return true;
             });
  const unsigned Version = Latest.size();
  const auto *Parameter = dyn_cast<ParmVarDecl>(Variable);
  const Stmt *Source = Version     ? Latest.front().Name
                       : Parameter ? nullptr
                                   : Variable->getInit();
  if (Own.isCarriedTo(&Name, Source, Variable, Part))
    return unknown(Name, Field, In, Version);
  if (Version) {
    if (std::optional<Term> Written = termAfter(Latest, Name, Field, In))
      return std::move(*Written);
  } else if (Parameter && In && Parameter->getDeclContext() == In->Function) {
    return termOf(In->Arguments[Parameter->getFunctionScopeIndex()], Field,
                  In->Caller);
  } else if (Source && !Variable->isCXXForRangeDecl()) {
    return termOf(Variable->getInit(), Field, In);
  }
  return unknown(Name, Field, In, Version);
}

/// It follows `=`, `*=` and their kin, also under one `if`. \p Latest are the
/// writes before \p Use, from the last.
std::optional<Term> HostTerms::termAfter(ArrayRef<HostWrites::Write> Latest,
                                         const DeclRefExpr &Use,
                                         const FieldDecl *Field,
                                         const Helper *In) {
  const HostWrites &Own = In ? *In->Writes : Writes;
  const HostWrites::Write &Last = Latest.front();
  const auto *Update = dyn_cast_or_null<CompoundAssignOperator>(Last.By);
  if (!Last.Exact || (!Last.Source && !Update))
    return std::nullopt;
  const IfStmt *Guard =
      Last.Certain ? nullptr : guardOf(Last.By, Own.parents());
  if (!Last.Certain && !(Guard && Own.dominates(Guard, &Use)))
    return std::nullopt;
  // The path around the guard would skip two writes.
  if (Guard && Latest.size() > 1 && Own.contains(Guard, Latest[1].By))
    return std::nullopt;
  auto Earlier = [&] { return termOf(Last.Name, Field, In); };
  Term Value;
  if (Update) {
    Value = {Update->getOpcodeStr().drop_back().str(),
             0,
             {Earlier(), termOf(Update->getRHS(), nullptr, In)}};
    if (Update->getType()->isIntegerType())
      Value = truncated(std::move(Value));
  } else {
    Value = termOf(Last.Source, Last.Depth ? nullptr : Field, In);
  }
  return Guard ? Term{"?",
                      0,
                      {termOf(Guard->getCond(), nullptr, In), std::move(Value),
                       Earlier()}}
               : Value;
}

} // namespace warplint
