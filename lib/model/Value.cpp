#include "model/Value.h"
#include "model/KernelModel.h"
#include "llvm/ADT/SmallPtrSet.h"
#include <algorithm>

namespace warplint {

constexpr unsigned MaxForks = 6;

std::pair<const Value *, int64_t> splitOffset(const Value *V) {
  if (V->is(Op::Constant))
    return {nullptr, V->Imm};
  if (V->is(Op::Add) && V->rhs()->is(Op::Constant))
    return {V->lhs(), V->rhs()->Imm};
  return {V, 0};
}

static bool isPointer(const Value *V) { return V->Base || V->Forks; }

static unsigned rankOf(const Value *V) { return V ? V->Id + 1 : 0; }

Value *ValueGraph::fresh(Op Kind, int64_t Imm, const Value *Operand) {
  auto *V = new (Arena) Value;
  V->Kind = Kind;
  V->Id = Values.size();
  V->Imm = Imm;
  V->Operands = {Operand};
  Values.push_back(V);
  return V;
}

Value *&ValueGraph::slotFor(const Value &Wanted, const Value *Newest) {
  constexpr unsigned MaxListed = 8;
  if (Wanted.is(Op::Constant) &&
      static_cast<uint64_t>(Wanted.Imm) < SmallConstants.size())
    return SmallConstants[Wanted.Imm];
  Value **Link = Newest ? &Newest->FirstUser : nullptr;
  for (unsigned I = 0; Link && I < MaxListed; ++I, Link = &(*Link)->NextUser)
    if (const Value *V = *Link;
        !V || (V->is(Wanted.Kind) && V->Imm == Wanted.Imm &&
               V->Operands == Wanted.Operands))
      return *Link;
  const auto [A, B, C] = Wanted.Operands;
  return Interned[{static_cast<unsigned>(Wanted.Kind), Wanted.Imm, rankOf(A),
                   rankOf(B), rankOf(C)}];
}

Value *ValueGraph::intern(Op Kind, int64_t Imm, const Value *A, const Value *B,
                          const Value *C) {
  Value Wanted;
  Wanted.Kind = Kind;
  Wanted.Imm = Imm;
  Wanted.Operands = {A, B, C};
  Value *&Slot =
      slotFor(Wanted, std::max({A, B, C}, [](const Value *X, const Value *Y) {
                return rankOf(X) < rankOf(Y);
              }));
  if (!Slot) {
    Slot = fresh(Kind, Imm);
    Slot->Operands = Wanted.Operands;
  }
  return Slot;
}

const Value *ValueGraph::leaf(Op Kind, int64_t Imm) {
  return intern(Kind, Imm, nullptr, nullptr, nullptr);
}

const Value *ValueGraph::derive(Op Kind, int64_t Imm, const Value *A,
                                const Value *B, const Value *C) {
  return intern(Kind, Imm, A, B, C);
}

const Value *ValueGraph::offset(const Value *Pointer, int64_t Bytes) {
  return Bytes ? add(Pointer, constant(Bytes)) : Pointer;
}

// Constants move outwards, so that a fixed offset is always in plain sight.
const Value *ValueGraph::add(const Value *A, const Value *B) {
  if (isPointer(B))
    std::swap(A, B);
  lose(B);
  if (A->Forks && A->is(Op::Select))
    return select(A->condition(), add(A->ifTrue(), B), add(A->ifFalse(), B));

  auto Sum = [this](const Value *X, const Value *Y) -> const Value * {
    Value *V = intern(Op::Add, 0, X, Y, nullptr);
    V->Base = X->Base;
    return V;
  };
  const auto [X, XOffset] = splitOffset(A);
  const auto [Y, YOffset] = splitOffset(B);
  const int64_t Offset = *applyOperator(Op::Add, XOffset, YOffset);
  if (!X && !Y)
    return constant(Offset);
  const Value *Core = X && Y ? Sum(X, Y) : X ? X : Y;
  return Offset ? Sum(Core, constant(Offset)) : Core;
}

// Nothing here drops a run-time operand, as 'x * 0' would: the work behind it
// would look unstored, when a template argument merely has no use for it.
const Value *ValueGraph::simplify(Op Kind, const Value *A, const Value *B) {
  switch (Kind) {
  case Op::Add:
    return add(A, B);
  case Op::Sub:
    if (B->is(Op::Constant))
      return offset(A, *applyOperator(Op::Sub, 0, B->Imm));
    if (isPointer(A) && !isPointer(B))
      return add(A, binary(Op::Mul, B, constant(-1)));
    [[fallthrough]];
  case Op::Equal:
  case Op::Less: {
    const auto [X, XOffset] = splitOffset(A);
    const auto [Y, YOffset] = splitOffset(B);
    if (X && X == Y && X->is(Op::Address))
      return constant(*applyOperator(Kind, XOffset, YOffset));
    if (Kind == Op::Equal && X && X->is(Op::Address) && B->isConstant(0))
      return constant(0);
    return derive(Kind, 0, A, B);
  }
  case Op::Mul:
    if (A->isConstant(1))
      return B;
    [[fallthrough]];
  case Op::Div:
    return B->isConstant(1) ? A : nullptr;
  case Op::LogicalAnd:
  case Op::LogicalOr:
    if (A->is(Op::Constant))
      std::swap(A, B);
    if (A == B || B->isConstant(Kind == Op::LogicalAnd))
      return A;
    return B->is(Op::Constant) ? B : nullptr;
  default:
    return nullptr;
  }
}

const Value *ValueGraph::binary(Op Kind, const Value *A, const Value *B) {
  if (A->is(Op::Constant) && B->is(Op::Constant)) {
    const std::optional<int64_t> Result = applyOperator(Kind, A->Imm, B->Imm);
    return Result ? constant(*Result) : opaque(Variation::Unknown);
  }
  if (const Value *Simpler = simplify(Kind, A, B))
    return Simpler;
  lose(A);
  lose(B);
  return derive(Kind, 0, A, B);
}

const Value *ValueGraph::highProduct(const Value *A, const Value *B,
                                     int64_t Bits) {
  lose(A);
  lose(B);
  // Folding would lose the upper half.
  return derive(Op::Shr, 0, derive(Op::Mul, 0, A, B), constant(Bits));
}

const Value *ValueGraph::truth(const Value *V) {
  return V->isCondition() ? V : negate(binary(Op::Equal, V, constant(0)));
}

const Value *ValueGraph::negate(const Value *Condition) {
  if (Condition->is(Op::Constant))
    return constant(!Condition->Imm);
  if (Condition->is(Op::Not))
    return Condition->operand();
  if (!Condition->isCondition())
    return binary(Op::Equal, Condition, constant(0));
  return derive(Op::Not, 0, Condition);
}

const Value *ValueGraph::select(const Value *If, const Value *Then,
                                const Value *Else) {
  if (If->is(Op::Constant))
    return If->Imm ? Then : Else;
  if (Then == Else)
    return Then;
  if (If->is(Op::Not))
    return select(If->operand(), Else, Then);

  const bool Pointers = isPointer(Then) || isPointer(Else);
  if (If->is(Op::Less) && !Pointers) {
    if (If->lhs() == Then && If->rhs() == Else)
      return derive(Op::Min, If->Imm, Then, Else);
    if (If->lhs() == Else && If->rhs() == Then)
      return derive(Op::Max, If->Imm, Then, Else);
  }

  Value *V = intern(Op::Select, 0, If, Then, Else);
  if (!Pointers)
    return V;
  if (Then->Base && Then->Base == Else->Base &&
      Then->Base->Owner->In != Space::Local) {
    V->Base = Then->Base;
  } else if (std::max(Then->Forks, Else->Forks) < MaxForks) {
    V->Forks = std::max(Then->Forks, Else->Forks) + 1;
  } else {
    lose(Then);
    lose(Else);
  }
  return V;
}

const Value *ValueGraph::guard(const Value *Outer, const Value *Condition) {
  return derive(Op::Guard, Outer ? Outer->Imm + 1 : 1, Outer, Condition);
}

const Value *ValueGraph::afterLoop(const Value *V, const Loop &L) {
  if (V->Forks)
    lose(V);
  Value *After = intern(Op::AfterLoop, 0, V, L.Continues, L.Counter);
  After->Base = V->Base;
  After->InLoop = &L;
  return After;
}

const Value *ValueGraph::pure(int64_t Tag,
                              llvm::ArrayRef<const Value *> Operands) {
  if (Operands.empty())
    return leaf(Op::Literal, Tag);
  const Value *Result = Operands.front();
  lose(Result);
  Operands = Operands.drop_front();
  do {
    std::array<const Value *, 2> Next = {};
    for (const Value *&Slot : Next)
      if (!Operands.empty())
        lose(Slot = Operands.consume_front());
    Result = derive(Op::Pure, Tag, Result, Next[0], Next[1]);
  } while (!Operands.empty());
  return Result;
}

const Value *ValueGraph::opaque(Variation How, const Value *Input) {
  return fresh(Op::Opaque, static_cast<int64_t>(How), Input);
}

void ValueGraph::lose(const Value *Pointer) {
  if (Pointer->Forks) {
    lose(Pointer->ifTrue());
    lose(Pointer->ifFalse());
  } else if (Pointer->Base) {
    lose(*Pointer->Base->Owner);
  }
}

void ValueGraph::lose(Object &O) {
  if (O.Lost || (O.In != Space::Local && O.In != Space::Shared))
    return;
  O.Lost = true;
  Lost += O.In == Space::Local;
  for (Object *Pointee : O.Pointees)
    lose(*Pointee);
}

void walk(const Value *Root, llvm::function_ref<bool(const Value *)> Visit) {
  llvm::SmallPtrSet<const Value *, 32> Seen{Root};
  llvm::SmallVector<const Value *, 32> Queue{Root};
  for (size_t I = 0; I < Queue.size(); ++I)
    if (const Value *V = Queue[I]; Visit(V))
      for (const Value *Operand : V->operands())
        if (Operand && Seen.insert(Operand).second)
          Queue.push_back(Operand);
}

bool variesIn(const Value *V, const Loop &L) {
  bool Varies = false;
  walk(V, [&](const Value *Part) {
    if (Part->Id < L.Counter->Id)
      return false;
    const bool Carried = Part->is(Op::Phi) || Part->is(Op::Counter);
    Varies |= Part->is(Op::Opaque) || (Carried && Part->InLoop == &L);
    return !Varies;
  });
  return Varies;
}

llvm::SmallVector<const Value *> conjuncts(const Value *Condition) {
  llvm::SmallVector<const Value *> Result;
  walk(Condition, [&](const Value *V) {
    if (!V->is(Op::LogicalAnd))
      Result.push_back(V);
    return V->is(Op::LogicalAnd);
  });
  return Result;
}

} // namespace warplint
