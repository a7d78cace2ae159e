// The contents of a thread's own variables, along every path at once.

#ifndef WARPLINT_INTERPRET_LOCALMEMORY_H
#define WARPLINT_INTERPRET_LOCALMEMORY_H

#include "model/KernelModel.h"

namespace warplint {

/// Memory is divided into cells, one for each byte range of an object that the
/// kernel accesses. Cells may overlap, as an array does with its elements. A
/// cell that has a value is always up to date; one that has none is read from
/// those that overlap it.
///
/// States are persistent tries. A copy is free, and a join costs only as much
/// as the two sides differ, which keeps long kernels linear.
class LocalMemory {
  struct Node;

public:
  /// Changes in place the nodes that it has made since it was last copied.
  class State {
  public:
    State() = default;
    // NOLINTBEGIN(bugprone-copy-constructor-mutates-argument): both now share.
    State(const State &Other) : Root(Other.Root) { Other.Writer = 0; }
    State &operator=(const State &Other) {
      if (this != &Other)
        Root = Other.Root;
      Writer = Other.Writer = 0;
      return *this;
    }
    // NOLINTEND(bugprone-copy-constructor-mutates-argument)

  private:
    friend LocalMemory;
    void *Root = nullptr;
    mutable unsigned Writer = 0;
  };
  using Cell = unsigned;

  explicit LocalMemory(ValueGraph &Graph) : Graph(Graph) {}

  /// Whether the kernel has more cells than a state can hold.
  bool exhausted() const { return Cells.size() > Capacity; }

  const Value *read(const State &S, const Value *Address, int64_t Bytes);

  /// Returns the node that stands for the write.
  const Value *write(State &S, const Value *Address, int64_t Bytes,
                     const Value *Data);

  /// The state that is \p Then where \p If holds, and otherwise \p Else.
  State join(const Value *If, const State &Then, const State &Else);

  /// The cells of objects in scope that differ between two states.
  llvm::SmallVector<Cell> changes(const State &Before,
                                  const State &After) const;

  const Value *get(const State &S, Cell C);
  /// Replaces one cell's value by an equivalent, leaving the others alone.
  void set(State &S, Cell C, const Value *V);
  Object &owner(Cell C) const { return *Cells[C].Owner; }

private:
  static constexpr unsigned Bits = 3, Levels = 7, Fanout = 1U << Bits;
  static constexpr size_t Capacity = size_t{1} << (Bits * Levels);

  struct Node {
    std::array<void *, Fanout> Slots = {};
    unsigned Writer = 0;
  };

  Cell cellFor(Object &O, int64_t Begin, int64_t Bytes);
  llvm::SmallVector<Cell> overlapping(Cell C) const;
  static const Value *lookup(const State &S, Cell C);
  void diff(const void *A, const void *B, unsigned Level, Cell Prefix,
            llvm::SmallVector<Cell> &Out) const;

  ValueGraph &Graph;
  llvm::BumpPtrAllocator Arena;
  std::vector<Region> Cells;
  unsigned Writers = 0;
};

} // namespace warplint

#endif
