#include "rewrite/AtomicCall.h"
#include "ast/Instantiations.h"
#include "ast/SourceQueries.h"
#include "model/Atomics.h"
#include "model/Source.h"
#include "prove/Independence.h"
#include "rewrite/LoopHeader.h"
#include "rewrite/LoopVariables.h"
#include "rewrite/OtherBuilds.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace warplint {

bool isAtomicAdd(const FunctionDecl &Function) {
  return Function.getIdentifier() && Function.getName() == "atomicAdd" &&
         isInLibrary(Function);
}

AtomicCall::AtomicCall(const Stmt &Node, const InlinedCall &In,
                       llvm::function_ref<bool(const FunctionDecl &)> Suits,
                       UseClassifier &Uses, Editor &Edits)
    : Call(dyn_cast<CallExpr>(&Node)), In(In), Uses(Uses), Edits(Edits),
      Holds(Edits.Holds) {
  WrittenCode &Code = Uses.Code;
  const SourceLocation At = Node.getBeginLoc();
  if (!Holds.require(Call && Call->getNumArgs() == 2 && !In.InLibrary &&
                         isStatement(*Call, Code.parents(*In.Function)),
                     At, "this atomic is no statement of its own"))
    return;
  Holds.require(!Code.codeVaries(Call->getSourceRange()), At,
                "macros decide what this adds");
  forEachNode(*Call->getArg(0), [&](const Stmt &S) {
    if (isa<DeclRefExpr>(S) && variableIn(S))
      Holds.requireNo(otherType(*variableIn(S), At, Code));
  });
  findType(Suits);
  Callee = Edits.text(Call->getCallee()->getSourceRange());
  Target = Edits.text(Call->getArg(0)->getSourceRange());
  Term = Edits.text(Call->getArg(1)->getSourceRange());
  Holds.require(!Callee.empty() && !Target.empty() && !Term.empty() &&
                    isPlain(*Call->getArg(0)),
                At, "its arguments are in a macro, or change something");
  Holds.assume(ReordersReduction);
  Holds.assume("nothing reads the result before a barrier or the kernel's end");
}

/// What the variable at the base of \p Pointer is, or has for elements; or
/// null.
static QualType elementBehind(const Expr &Pointer) {
  const Expr *E = Pointer.IgnoreParenImpCasts();
  if (const auto *Address = dyn_cast<UnaryOperator>(E);
      Address && Address->getOpcode() == UO_AddrOf &&
      isa<DeclRefExpr>(Address->getSubExpr()))
    return Address->getSubExpr()->getType().getUnqualifiedType();
  const auto *Sum = dyn_cast<BinaryOperator>(E);
  if (isa<UnaryOperator, ArraySubscriptExpr>(E) || (Sum && Sum->isAdditiveOp()))
    return elementBehind(*cast<Expr>(*E->child_begin()));
  QualType T = isa<DeclRefExpr>(E) ? E->getType() : QualType();
  if (T.isNull() || !(T->isPointerType() || T->isArrayType()))
    return {};
  while (T->isPointerType() || T->isArrayType())
    T = QualType(T->getPointeeOrArrayElementType(), 0);
  return T;
}

void AtomicCall::findType(
    llvm::function_ref<bool(const FunctionDecl &)> Suits) {
  const ASTContext &Context = Uses.Code.Context;
  const QualType Own = Call->getArg(1)->getType().getUnqualifiedType();
  Type = Own.getCanonicalType().getAsString();
  for (const FunctionDecl *Form : formsOf(*In.Function))
    forEachNode(*Form->getBody(), [&](const Stmt &S) {
      const auto *Same = dyn_cast<CallExpr>(&S);
      if (!Same || Same->getSourceRange() != Call->getSourceRange())
        return;
      if (!Same->isTypeDependent()) {
        Holds.require(Same->getDirectCallee() &&
                          Suits(*Same->getDirectCallee()) &&
                          isWordOrMore(Same->getArg(1)->getType(), Context),
                      S.getBeginLoc(),
                      "this is not one known atomic on a plain number in every "
                      "instantiation");
        return;
      }
      const QualType Written = elementBehind(*Same->getArg(0)),
                     Here = elementBehind(*Call->getArg(0));
      if (Holds.require(!Written.isNull() && !Here.isNull() &&
                            (Written->isTemplateTypeParmType() ||
                             !Written->isDependentType()) &&
                            Context.hasSameUnqualifiedType(Here, Own),
                        S.getBeginLoc(),
                        "its type depends on template arguments") &&
          Written->isDependentType())
        Type = Written.getAsString();
    });
}

std::string AtomicCall::deferPast(const Loop &Around, const Access &Add,
                                  const KernelModel &Model, StringRef Stem) {
  if (!Holds.require(Around.At.In == &In, Call->getBeginLoc(),
                     "it is in a callee"))
    return "";
  Target = LoopVariables(Around, Model, Uses, Holds)
               .textOutside(*Call->getArg(0), Edits);
  forEachNode(*Around.At.Node, [&](const Stmt &S) {
    Holds.require(!isa<ReturnStmt, LambdaExpr>(S), S.getBeginLoc(),
                  "this would skip the atomic");
  });
  Holds.require(!variesIn(Add.Address, Around), Call->getBeginLoc(),
                "its address changes from trip to trip");
  const Expr &Given = *Call->getArg(1);
  Holds.require(Given.getType()->isFloatingType() ||
                    Given.IgnoreImpCasts()->getType()->isIntegerType(),
                Given.getBeginLoc(), "each term is cut to an integer");
  llvm::SmallPtrSet<const Object *, 2> Indices;
  walk(Add.Address, [&](const Value *V) {
    if (V->is(Op::Load) && V->address()->Base)
      Indices.insert(V->address()->Base->Owner);
    return V->Id > Around.Counter->Id;
  });
  for (const Access &A : within(Model.Accesses, Around))
    Holds.require(A.Target == Add.Target
                      ? llvm::is_contained(atomicSumsOf(Model), &A)
                      : A.isLoad() || (A.Target && !Indices.contains(A.Target)),
                  innermostLocation(A.At),
                  "this may use the sum, or change its address");
  const std::string Sum = Edits.freshName(Stem, *Call);
  Edits.replace(Call->getSourceRange(),
                Sum + " += " + std::exchange(Term, Sum));
  return Type + " " + Sum + " = 0;";
}

} // namespace warplint
