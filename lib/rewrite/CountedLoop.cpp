#include "rewrite/CountedLoop.h"
#include "ast/SourceQueries.h"
#include "model/Atomics.h"
#include "model/Source.h"
#include "prove/Independence.h"
#include "rewrite/LoopVariables.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace warplint {

constexpr llvm::StringLiteral UsedOutside =
    "code outside the loop may use what this writes";

CountedLoop::CountedLoop(const Loop &L, const KernelModel &Model,
                         UseClassifier &Uses, Editor &Edits, Takers By)
    : L(L), Model(Model), Uses(Uses), Edits(Edits), Holds(Edits.Holds) {
  Holds.require(!L.At.In->Caller && (By == Takers::Lanes || !L.At.InLoop),
                innermostLocation(L.At),
                "this loop is in a callee, or in another loop");
  const std::optional<LoopHeader> Found = headerOf(L, Uses, Holds);
  if (!Found)
    return;
  Header = *Found;
  LoopVariables Fixed(L, Model, Uses, Holds);
  Fixed.requireInvariant(*Header.Test->getRHS());
  if (Header.Step)
    Fixed.requireInvariant(*Header.Step);
  Holds.add(proveIndependentAsWritten(L, Model));
  if (!Holds.refusal())
    Totals = totalsOf(L, Header, Model, Uses, Holds);
  for (const Access &Write : within(Model.Accesses, L))
    Holds.require(
        Write.isLoad() || Write.isIn(Space::Global) ||
            (Write.isIn(Space::Local) && Write.Target->Declared >= L.At.Order),
        innermostLocation(Write.At), UsedOutside);
  for (const Effect &E : Model.Effects)
    Holds.require(E.Kind == EffectKind::Barrier
                      ? By == Takers::AnyThreads && E.At.Order < L.At.Order
                      : isAtomic(E.At, Model) || isTrap(E.At, Model),
                  innermostLocation(E.At),
                  "this depends on which threads make the trips");
  if (By == Takers::AnyThreads)
    requireNoWait();
}

void CountedLoop::requireNoWait() {
  for (const Access &Write : within(Model.Accesses, L))
    if (!Write.isLoad() && Write.isIn(Space::Global))
      Holds.require(llvm::none_of(Model.Accesses,
                                  [&](const Access &Other) {
                                    return Other.Target == Write.Target &&
                                           !L.contains(Other.At);
                                  }),
                    innermostLocation(Write.At), UsedOutside);
  for (const Total &T : Totals)
    Holds.require(!T.HasStart, T.Variable->getLocation(),
                  "'" + T.name() + "' does not start at 0");
}

void CountedLoop::deal(StringRef Place, StringRef Count) {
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
                Header.Counter->getName() + " += " + Count + Scale);
}

} // namespace warplint
