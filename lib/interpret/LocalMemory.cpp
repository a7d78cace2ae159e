#include "interpret/LocalMemory.h"

namespace warplint {

/// Past this, fixed elements of an object are treated like run-time ones, so
/// that a write never has many cells to update.
constexpr size_t MaxCellsPerObject = 256;

const Value *LocalMemory::lookup(const State &S, Cell C) {
  const void *Slot = S.Root;
  for (unsigned Level = Levels; Slot && Level-- > 0;)
    Slot =
        static_cast<const Node *>(Slot)->Slots[(C >> (Level * Bits)) % Fanout];
  return static_cast<const Value *>(Slot);
}

void LocalMemory::set(State &S, Cell C, const Value *V) {
  if (!S.Writer)
    S.Writer = ++Writers;
  void **Slot = &S.Root;
  for (unsigned Level = Levels; Level-- > 0;) {
    auto *Own = static_cast<Node *>(*Slot);
    if (!Own || Own->Writer != S.Writer) {
      *Slot = Own = Own ? new (Arena) Node(*Own) : new (Arena) Node;
      Own->Writer = S.Writer;
    }
    Slot = &Own->Slots[(C >> (Level * Bits)) % Fanout];
  }
  *Slot = const_cast<Value *>(V);
}

LocalMemory::Cell LocalMemory::cellFor(Object &O, int64_t Begin,
                                       int64_t Bytes) {
  for (const Cell C : O.Cells)
    if (Cells[C].Begin == Begin && Cells[C].Bytes == Bytes)
      return C;
  O.Cells.push_back(Cells.size());
  Cells.push_back({&O, Begin, Bytes});
  return O.Cells.back();
}

llvm::SmallVector<LocalMemory::Cell> LocalMemory::overlapping(Cell C) const {
  llvm::SmallVector<Cell> Result;
  const Region &R = Cells[C];
  for (const Cell Other : R.Owner->Cells)
    if (Other != C && Cells[Other].Begin < R.Begin + R.Bytes &&
        R.Begin < Cells[Other].Begin + Cells[Other].Bytes)
      Result.push_back(Other);
  return Result;
}

static bool covers(const Region &Outer, const Region &Inner) {
  return Outer.Begin <= Inner.Begin &&
         Inner.Begin + Inner.Bytes <= Outer.Begin + Outer.Bytes;
}

const Value *LocalMemory::get(const State &S, Cell C) {
  if (const Value *V = lookup(S, C))
    return V;
  const Value *Result = nullptr;
  for (const Cell Other : overlapping(C)) {
    const Value *Part = lookup(S, Other);
    if (!Part)
      continue;
    if (Part->isConstant(0) && covers(Cells[Other], Cells[C]))
      return Part;
    Graph.lose(Part);
    Result = Graph.derive(Op::Update, C, Result, Part);
  }
  return Result ? Result : Graph.undefined();
}

/// The offset of \p Address in its object, if it is fixed and in bounds.
static std::optional<int64_t> fixedOffset(const Value *Address, int64_t Bytes) {
  const auto [Core, Offset] = splitOffset(Address);
  const Object &O = *Address->Base->Owner;
  const int64_t Begin = Address->Base->Begin;
  if (!Core->is(Op::Address) || Offset < -Begin ||
      Offset > O.Whole.Bytes - Bytes - Begin ||
      O.Cells.size() >= MaxCellsPerObject)
    return std::nullopt;
  return Begin + Offset;
}

const Value *LocalMemory::read(const State &S, const Value *Address,
                               int64_t Bytes) {
  const Region &R = *Address->Base;
  if (const std::optional<int64_t> Offset = fixedOffset(Address, Bytes))
    return get(S, cellFor(*R.Owner, *Offset, Bytes));

  const Value *Contents = get(S, cellFor(*R.Owner, R.Begin, R.Bytes));
  if (Contents->is(Op::Update) && Contents->address() == Address &&
      Contents->Imm == Bytes)
    return Contents->stored();
  Graph.lose(Contents);
  return Graph.derive(Op::Element, !R.Homogeneous, Contents, Address);
}

const Value *LocalMemory::write(State &S, const Value *Address, int64_t Bytes,
                                const Value *Data) {
  const Region &R = *Address->Base;
  auto Update = [&](const Value *Old) {
    Graph.lose(Old);
    Graph.lose(Data);
    return Graph.derive(Op::Update, Bytes, Old, Data, Address);
  };

  const std::optional<int64_t> Offset = fixedOffset(Address, Bytes);
  const Cell C = Offset ? cellFor(*R.Owner, *Offset, Bytes)
                        : cellFor(*R.Owner, R.Begin, R.Bytes);
  const Value *Written = Offset ? Data : Update(get(S, C));
  for (const Cell Other : overlapping(C))
    if (const Value *Old = lookup(S, Other)) {
      // No element is looked up by itself any more, and C has them all.
      if (R.Owner->Cells.size() >= MaxCellsPerObject && !Offset &&
          covers(Cells[C], Cells[Other])) {
        set(S, Other, nullptr);
        continue;
      }
      const bool Replaced = Offset && covers(Cells[C], Cells[Other]);
      if (Replaced && Data->isConstant(0)) {
        set(S, Other, Data);
        continue;
      }
      Graph.lose(Data);
      if (!Replaced)
        Graph.lose(Old);
      set(S, Other,
          Graph.derive(Op::Update, Other, Replaced ? nullptr : Old, Written));
    }
  set(S, C, Written);
  return Written;
}

void LocalMemory::diff(const void *A, const void *B, unsigned Level,
                       Cell Prefix, llvm::SmallVector<Cell> &Out) const {
  static constexpr Node Empty;
  const Node &X = A ? *static_cast<const Node *>(A) : Empty,
             &Y = B ? *static_cast<const Node *>(B) : Empty;
  for (unsigned I = 0; I < Fanout; ++I) {
    const Cell Child = (Prefix << Bits) | I;
    if (X.Slots[I] == Y.Slots[I])
      continue;
    if (Level > 1)
      diff(X.Slots[I], Y.Slots[I], Level - 1, Child, Out);
    else if (Cells[Child].Owner->Alive)
      Out.push_back(Child);
  }
}

llvm::SmallVector<LocalMemory::Cell>
LocalMemory::changes(const State &Before, const State &After) const {
  llvm::SmallVector<Cell> Result;
  if (Before.Root != After.Root)
    diff(Before.Root, After.Root, Levels, 0, Result);
  return Result;
}

LocalMemory::State LocalMemory::join(const Value *If, const State &Then,
                                     const State &Else) {
  State Result = Else;
  for (const Cell C : changes(Then, Else))
    set(Result, C, Graph.select(If, get(Then, C), get(Else, C)));
  return Result;
}

} // namespace warplint
