#include "rewrite/CountedLoop.h"
#include "ast/SourceQueries.h"
#include "model/Atomics.h"
#include "model/Source.h"
#include "prove/Independence.h"
#include "rewrite/LoopVariables.h"
#include "clang/AST/ASTContext.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace warplint {

CountedLoop::CountedLoop(const Loop &L, const KernelModel &Model,
                         UseClassifier &Uses, Editor &Edits)
    : L(L), Model(Model), Uses(Uses), Edits(Edits), Holds(Edits.Holds) {
  Holds.require(!L.At.In->Caller && !L.At.InLoop, innermostLocation(L.At),
                "this loop is in a callee, or in another loop");
  const std::optional<LoopHeader> Found = headerOf(L, Uses, Holds);
  if (!Found)
    return;
  Header = *Found;
  LoopVariables Fixed(L, Model, Uses, Holds);
  Fixed.requireInvariant(*Header.Test->getRHS());
  if (Header.Step)
    Fixed.requireInvariant(*Header.Step);
  Holds.add(proveIndependentButForSums(L, Model));
  if (!Holds.refusal())
    findTotals();

  // Another thread will make the trip, and nothing would wait for it.
  for (const Access &Write : within(Model.Accesses, L))
    if (!Write.isLoad() &&
        !(Write.isIn(Space::Local) && Write.Target->Declared >= L.At.Order))
      Holds.require(Write.isIn(Space::Global) &&
                        llvm::none_of(Model.Accesses,
                                      [&](const Access &Other) {
                                        return Other.Target == Write.Target &&
                                               !L.contains(Other.At);
                                      }),
                    innermostLocation(Write.At),
                    "code outside the loop may use what this writes");
  for (const Effect &E : Model.Effects)
    Holds.require(E.Kind == EffectKind::Barrier ? E.At.Order < L.At.Order
                                                : isAtomic(E.At, Model),
                  innermostLocation(E.At),
                  "this depends on which threads make the trips");
}

bool CountedLoop::isInLoop(SourceLocation At) const {
  const SourceManager &Sources = Uses.Code.Context.getSourceManager();
  return Sources.isPointWithin(
      Sources.getExpansionLoc(At), Header.For->getBeginLoc(),
      Sources.getExpansionLoc(Header.For->getEndLoc()));
}

void CountedLoop::findTotals() {
  forEachNode(*Header.For->getBody(), [&](const Stmt &S) {
    if (const auto *Test = dyn_cast<IfStmt>(&S))
      addSearch(*Test);
  });
  auto IsKnown = [&](const VarDecl *Variable) {
    return Variable == Header.Counter ||
           llvm::any_of(Totals, [&](const Total &T) {
             return T.Variable == Variable || T.Position == Variable;
           });
  };
  llvm::SetVector<const Object *> Changed;
  for (const Assignment &A : within(Model.Assignments, L))
    if (A.Target->Variable && !IsKnown(A.Target->Variable) &&
        A.Target->Declared < L.At.Order)
      Changed.insert(A.Target);
  for (const Object *O : Changed)
    if (Holds.require(
            O->Scope == L.At.In &&
                isWordOrMore(O->Variable->getType(), Uses.Code.Context),
            O->Variable->getLocation(),
            "the loop changes '" + O->Variable->getName() +
                "', which is no plain number"))
      addTotal(*O->Variable);
}

/// `if (x > best) { best = x; at = i; }`, where the loop has no other use for
/// `best` or `at`.
void CountedLoop::addSearch(const IfStmt &Test) {
  const ASTContext &Context = Uses.Code.Context;
  const auto *Compare =
      dyn_cast<BinaryOperator>(Test.getCond()->IgnoreParens());
  if (!Compare || Test.getElse() || Test.getInit() ||
      !llvm::is_contained({BO_LT, BO_GT}, Compare->getOpcode()) ||
      !isPlain(*Compare))
    return;
  auto IsOwn = [&](const VarDecl *Variable, size_t Times) {
    return Variable && Variable->hasLocalStorage() &&
           !isInLoop(Variable->getLocation()) &&
           isWordOrMore(Variable->getType(), Context) &&
           usesOf(*Variable, *Header.For).size() == Times &&
           !Uses.usesOf(*Variable, *Model.Kernel).firstBut([](const Use &U) {
             return U.Is <= Use::Write &&
                    !U.Name->refersToEnclosingVariableOrCapture();
           });
  };
  Total Found;
  const auto *Block = dyn_cast<CompoundStmt>(Test.getThen());
  const SmallVector<const Stmt *, 2> Lines =
      Block ? SmallVector<const Stmt *, 2>(Block->body())
            : SmallVector<const Stmt *, 2>{Test.getThen()};
  for (const Stmt *Line : Lines) {
    const auto *Assign = dyn_cast<BinaryOperator>(Line);
    if (!Assign || Assign->getOpcode() != BO_Assign)
      return;
    const VarDecl *To = variableIn(*Assign->getLHS());
    const bool IsLeft = To && To == variableIn(*Compare->getLHS());
    const Expr *Term = IsLeft ? Compare->getRHS() : Compare->getLHS();
    if (!Found.Position && IsOwn(To, 1) &&
        variableIn(*Assign->getRHS()) == Header.Counter &&
        Context.hasSameType(To->getType(), Header.Counter->getType())) {
      Found.Position = To;
    } else if (!Found.Variable && IsOwn(To, 2) &&
               (IsLeft || To == variableIn(*Compare->getRHS())) &&
               Context.hasSameUnqualifiedType(To->getType(), Term->getType()) &&
               shapeOf(*Term->IgnoreParens(), Context) ==
                   shapeOf(*Assign->getRHS()->IgnoreParens(), Context)) {
      Found.Variable = To;
      Found.Function = (Compare->getOpcode() == BO_GT) != IsLeft ? ">" : "<";
    } else {
      return;
    }
  }
  if (Found.Variable)
    Totals.push_back(Found);
}

/// How \p Line takes a term into \p Variable, as a Total has it.
static std::optional<std::string> combinerIn(const Stmt &Line,
                                             const VarDecl &Variable) {
  const auto *Assign = dyn_cast<BinaryOperator>(&Line);
  if (!Assign || variableIn(*Assign->getLHS()) != &Variable)
    return std::nullopt;
  const size_t Reads = usesOf(Variable, *Assign->getRHS()).size();
  // An integer would be cut off after each term.
  if (llvm::is_contained({BO_AddAssign, BO_SubAssign}, Assign->getOpcode()))
    return !Reads && (Variable.getType()->isFloatingType() ||
                      Assign->getRHS()->getType()->isIntegerType())
               ? std::optional("")
               : std::nullopt;
  const auto *Call = dyn_cast<CallExpr>(Assign->getRHS()->IgnoreParens());
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  if (Assign->getOpcode() != BO_Assign || Reads != 1 || !Callee ||
      !isInLibrary(*Callee) || !Callee->getIdentifier() ||
      isStandard(*Callee) || Call->getNumArgs() != 2 ||
      !llvm::is_contained({"max", "min", "fmaxf", "fminf", "fmax", "fmin"},
                          Callee->getName()) ||
      (variableIn(*Call->getArg(0)) != &Variable &&
       variableIn(*Call->getArg(1)) != &Variable))
    return std::nullopt;
  return Callee->getName().str();
}

void CountedLoop::addTotal(const VarDecl &Variable) {
  const ASTContext &Context = Uses.Code.Context;
  const ParentMap &Parents = Uses.Code.parents(*Model.Kernel);
  const std::string Quoted = "'" + Variable.getNameAsString() + "'";
  std::set<std::optional<std::string>> Ways;
  bool IsSetBefore = false;
  for (const DeclRefExpr *Name : usesOf(Variable, *Model.Kernel->getBody())) {
    const Stmt *Line = Name;
    while (isa_and_nonnull<Expr>(Parents.getParent(Line)))
      Line = Parents.getParent(Line);
    if (!isInLoop(Name->getLocation()))
      IsSetBefore |= Context.getSourceManager().isBeforeInTranslationUnit(
          Name->getLocation(), Header.For->getBeginLoc());
    else
      Ways.insert(isStatement(*Line, Parents) ? combinerIn(*Line, Variable)
                                              : std::nullopt);
  }
  if (!Holds.require(Ways.size() == 1 && *Ways.begin(), Variable.getLocation(),
                     "the loop changes " + Quoted +
                         " in another way than by a sum, a min or a max"))
    return;
  Totals.push_back({&Variable, **Ways.begin()});
  // Every taker would count the first value.
  bool IsNonzero = true;
  const Expr *Init = isa<ParmVarDecl>(Variable) ? nullptr : Variable.getInit();
  Holds.require(!Totals.back().Function.empty() ||
                    (!IsSetBefore && Init &&
                     !Uses.Code.meaningVaries(Init->getSourceRange()) &&
                     Init->EvaluateAsBooleanCondition(IsNonzero, Context) &&
                     !IsNonzero),
                Variable.getLocation(), Quoted + " does not start at 0");
}

void CountedLoop::deal(StringRef Place, StringRef Takers) {
  const ASTContext &Context = Uses.Code.Context;
  const std::optional<int64_t> Start = integerConstant(first(), Context);
  // An unsigned place would turn a negative start into a large one.
  const QualType Given = first().IgnoreParenImpCasts()->getType();
  Holds.require(Start >= 0 || Given->isUnsignedIntegerType() ||
                    Context.getTypeSize(Given) >=
                        Context.getTypeSize(Header.Counter->getType()),
                first().getBeginLoc(),
                "this start is narrower than its counter");
  assumeNoOverflow(*Header.Counter, Holds);
  const std::string Scale =
      Header.Step ? " * " + Edits.operand(*Header.Step) : "";
  const bool IsZero = isa<IntegerLiteral>(first().IgnoreParenImpCasts()) &&
                      Start == 0 && first().getBeginLoc().isFileID();
  const bool IsSum = Place.contains('+') && Header.Step;
  Edits.replace(first().getSourceRange(),
                (IsZero ? "" : Edits.operand(first(), /*InSum=*/true) + " + ") +
                    (IsSum ? "(" + Place + ")" : Twine(Place)) + Scale);
  Edits.replace(Header.For->getInc()->getSourceRange(),
                Header.Counter->getName() + " += " + Takers + Scale);
}

} // namespace warplint
