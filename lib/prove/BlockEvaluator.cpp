#include "prove/BlockEvaluator.h"
#include "clang/AST/Decl.h"
#include "llvm/Support/SaveAndRestore.h"

namespace warplint {

/// A value at the end of a longer chain is not worked out.
constexpr unsigned MaxValueDepth = 1000;
/// What evaluating a value costs, apart from its threads.
constexpr int64_t WorkPerValue = 40;

bool isDynamicShared(const Object &O) {
  return O.In == Space::Shared && O.Variable->hasExternalStorage();
}

BlockEvaluator::BlockEvaluator(const Schedule &Plan, const BlockSetup &Setup)
    : Plan(Plan), Setup(Setup), Slots(Plan.slots()) {
  // Addresses must stay positive as 32-bit integers.
  constexpr size_t MaxShared = INT32_MAX / SharedSpacing - 1;
  const Object *Dynamic = nullptr;
  for (const Object &O : Plan.Model.Objects) {
    if (O.In != Space::Shared || Shared.size() == MaxShared)
      continue;
    int64_t Address = isDynamicShared(O) ? SharedAddresses.lookup(Dynamic) : 0;
    if (!Address) {
      Shared.push_back(&O);
      Address = SharedSpacing * static_cast<int64_t>(Shared.size());
    }
    SharedAddresses[&O] = Address;
    Dynamic = isDynamicShared(O) ? &O : Dynamic;
  }
}

uint64_t BlockEvaluator::stampOf(const Value *V) const {
  const Loop *Home = Plan.homeOf(V);
  return Home ? Trips.lookup_or(Home, 1) : 1;
}

BlockValue &BlockEvaluator::define(const Value *V) {
  Slot &Own = Slots[Plan.slotOf(V)];
  Own.Stamp = stampOf(V);
  return Own.Held;
}

void BlockEvaluator::lose(BlockValue &Out) {
  const uint64_t Name = newSymbol();
  Out.setUnknown(Name, Origin::Lost);
}

const BlockValue &BlockEvaluator::evaluate(const Value *V, bool Wanted) {
  Slot &Own = Slots[Plan.slotOf(V)];
  if (const uint64_t Stamp = stampOf(V); Own.Stamp != Stamp) {
    const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
    if (Depth > MaxValueDepth)
      lose(Own.Held);
    else
      compute(V, V->isCondition() ? Wishes.lookup_or(V, Wanted) : Wanted,
              Own.Held);
    Own.Stamp = Stamp;
    Work += WorkPerValue + static_cast<int64_t>(Own.Held.Number.size() +
                                                2 * Own.Held.Symbol.size());
  }
  return Own.Held;
}

void BlockEvaluator::computeLeaf(const Value *V, BlockValue &Out) {
  auto KnownOrFrom = [&](std::optional<int64_t> N, int64_t Least) {
    if (N) {
      Out.setKnown(*N);
      return;
    }
    Out.setUnknown(symbolFor(static_cast<uint64_t>(V->Kind), V->Imm),
                   Origin::Input);
    Chosen.bound(Out.Symbol[0], Least, Choices::Unbounded);
  };
  Out.setKnown(V->Imm);
  switch (V->Kind) {
  case Op::Constant:
    break;
  case Op::ThreadIdx:
    Out.Number.fill(Setup.threads(),
                    [&](int64_t T) { return Setup.indexOf(T, V->Imm); });
    break;
  case Op::LaneId:
    Out.Number.fill(Setup.threads(), [](int64_t T) { return T % WarpSize; });
    break;
  case Op::BlockDim:
    Out.setKnown(Setup.Block[V->Imm]);
    break;
  case Op::BlockIdx:
    KnownOrFrom(Setup.Index[V->Imm], 1);
    break;
  case Op::GridDim:
    KnownOrFrom(Setup.Grid[V->Imm], 1);
    break;
  case Op::Argument:
    if (const auto It = Setup.Arguments.find(V->Imm); V->Base)
      Out.setUnknown(symbolOf(*V->Base->Owner), Origin::Input);
    else
      KnownOrFrom(It == Setup.Arguments.end() ? std::nullopt
                                              : std::optional(It->second),
                  0);
    break;
  case Op::Address:
    Out.setKnown(SharedAddresses.lookup(V->Base->Owner) + V->Base->Begin);
    if (!SharedAddresses.contains(V->Base->Owner))
      Out.Symbol.set(symbolOf(*V->Base->Owner));
    break;
  case Op::Literal:
    Out.setUnknown(symbolFor(V->Imm, 0), Origin::Fixed);
    break;
  default:
    lose(Out);
  }
}

// The second operand's choices are left open if the first decides.
void BlockEvaluator::computeLogical(Op Kind, const Value *A, const Value *B,
                                    bool Wanted, BlockValue &Out) {
  const BlockValue &First = evaluate(A, Wanted);
  if (First.is(Kind == Op::LogicalOr))
    Out = First;
  else
    applyToValues(Kind, false, First, evaluate(B, Wanted), Out);
}

void BlockEvaluator::computeSelect(const Value *V, bool Wanted,
                                   BlockValue &Out) {
  const BlockValue &If = evaluate(V->condition());
  if (!If.isKnown() || !If.Number.isUniform()) {
    const BlockValue &Then = evaluate(V->ifTrue(), Wanted);
    selectValues(If, Then, evaluate(V->ifFalse(), Wanted), Out);
    return;
  }
  Out = evaluate(If.Number[0] ? V->ifTrue() : V->ifFalse(), Wanted);
  Out.Rests = Out.Rests | If.Rests;
}

Trust BlockEvaluator::trustIn(const Value *Test, const BlockValue &Gap) {
  const bool ForAll = Gap.Number.isUniform();
  if (!Test->is(Op::Less))
    return ForAll ? Trust::Plausible : Trust::Size;
  // A test of a thread's place in the grid lets some block through whole.
  std::optional<bool> &UsesBlock = Slots[Plan.slotOf(Test)].UsesBlockIndex;
  if (!UsesBlock)
    UsesBlock = dependsOn(Test, [&](const Value *Part) {
      return Part->is(Op::BlockIdx) && Setup.Grid[Part->Imm] != 1;
    });
  return !Ragged && (*UsesBlock || Gap.Number.isAll(0)) ? Trust::Plausible
                                                        : Trust::Size;
}

/// Settles a comparison, a Min or a Max, if the input is free to.
bool BlockEvaluator::choose(const Value *V, const BlockValue &A,
                            const BlockValue &B, bool Wanted, BlockValue &Out) {
  if (std::max(A.From, B.From) != Origin::Input)
    return false;
  BlockValue Gap, Holds;
  applyToValues(Op::Sub, false, A, B, Gap);
  if (!Choices::canChoose(Gap))
    return false;
  // A run-time size is taken to be the larger: the other is known, or is the
  // end of a tile.
  if (!V->isCondition())
    Wanted = A.isKnown() || (!B.isKnown() && B.Number[0] <= A.Number[0]);
  if (V->is(Op::Equal))
    Chosen.isZero(Gap, Wanted, Holds);
  else
    Chosen.isNegative(Gap,
                      Ragged && V->is(Op::Less) && !Gap.Number.isUniform()
                          ? Wish::Split
                      : Wanted ? Wish::True
                               : Wish::False,
                      Holds);
  Holds.Rests.Level = std::max(Holds.Rests.Level, trustIn(V, Gap));
  if (V->isCondition())
    Out = std::move(Holds);
  else
    selectValues(Holds, V->is(Op::Min) ? A : B, V->is(Op::Min) ? B : A, Out);
  return true;
}

void BlockEvaluator::computeBinary(const Value *V, bool Wanted,
                                   BlockValue &Out) {
  const BlockValue &A = evaluate(
      V->lhs(), V->is(Op::Equal) && V->rhs()->isConstant(0) ? !Wanted : Wanted);
  const BlockValue &B = evaluate(V->rhs());
  if (V->Kind >= Op::Min && choose(V, A, B, Wanted, Out))
    return;
  // Whatever its size, a butterfly has the step in which neighbours exchange.
  if ((V->is(Op::Xor) || V->is(Op::Or)) && A.isKnown() &&
      !A.Number.isUniform() && Choices::canChoose(B))
    Chosen.takeAsOne(B);
  const std::optional<BlockValue> X = Chosen.resolve(A), Y = Chosen.resolve(B);
  applyToValues(V->Kind, V->Imm == UnsignedTag, X ? *X : A, Y ? *Y : B, Out);
  if (const int64_t N = B.Number[0]; (V->is(Op::Rem) || V->is(Op::And)) &&
                                     B.is(N) && N > 0 &&
                                     Choices::canChoose(Out)) {
    Chosen.bound(Out.Symbol[0], 0, N - V->is(Op::Rem));
    Chosen.keepWhole(A.Symbol[0]);
  }
}

void BlockEvaluator::compute(const Value *V, bool Wanted, BlockValue &Out) {
  static const BlockValue Zero;
  switch (V->Kind) {
  case Op::LogicalAnd:
  case Op::LogicalOr:
    computeLogical(V->Kind, V->lhs(), V->rhs(), Wanted, Out);
    break;
  case Op::Guard:
    if (V->outerGuard())
      computeLogical(Op::LogicalAnd, V->outerGuard(), V->condition(), Wanted,
                     Out);
    else
      Out = evaluate(V->condition(), Wanted);
    break;
  case Op::Not:
    applyToValues(Op::Equal, false, evaluate(V->operand(), !Wanted), Zero, Out);
    break;
  case Op::Wrap:
    wrapValue(V->Imm, evaluate(V->operand(), Wanted), Out);
    break;
  case Op::Select:
    computeSelect(V, Wanted, Out);
    break;
  case Op::Load:
    // The run gives those of shared memory.
    if (const Region *In = V->address()->Base;
        !In || In->Owner->In == Space::Shared) {
      lose(Out);
      break;
    }
    hashValues(Plan.isWritten(V) ? newSymbol() : 0, evaluate(V->address()),
               Zero, Out);
    Out.From = std::max(Out.From, Origin::Input);
    break;
  case Op::Pure: {
    BlockValue Rest;
    const auto [A, B, C] = V->operands();
    const BlockValue &First = evaluate(A), &Second = B ? evaluate(B) : Zero;
    if (C)
      hashValues(0, Second, evaluate(C), Rest);
    hashValues(V->Imm, First, C ? Rest : Second, Out);
    break;
  }
  default:
    if (V->isBinary())
      computeBinary(V, Wanted, Out);
    else
      computeLeaf(V, Out);
  }
}

} // namespace warplint
