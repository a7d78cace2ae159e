// Symbolic values: the expressions that a kernel's variables stand for.

#ifndef WARPLINT_ANALYSIS_VALUE_H
#define WARPLINT_ANALYSIS_VALUE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Allocator.h"
#include <array>
#include <cstdint>
#include <optional>
#include <tuple>
#include <vector>

namespace warplint {

struct Loop;
struct Object;
struct Region;

/// How far a value differs between threads. Each level includes those before.
enum class Variation : uint8_t {
  Constant, ///< Known to the compiler, once it has unrolled what it will.
  Grid,
  Block,
  Warp,
  Thread,
  Unknown, ///< The model lost track of it, so it proves nothing.
};

enum class Op : uint8_t {
  Constant,  ///< The integer Imm.
  Literal,   ///< Any other constant, such as a float.
  Undefined, ///< Read before it was written.
  ThreadIdx, ///< This and the next three have their axis in Imm.
  BlockIdx,
  BlockDim,
  GridDim,
  LaneId,
  Argument, ///< Part of kernel parameter number Imm.
  Address,  ///< The start of Base.
  Add,
  Sub,
  Mul,
  Div,
  Rem,
  Shl,
  Shr,
  And,
  Or,
  Xor,
  Min,
  Max,
  Equal,
  Less,
  Both,
  Either,
  Not,
  Select,    ///< (condition, if true, if false)
  Guard,     ///< (outer guard or null, condition), Imm conditions deep.
  Counter,   ///< How many iterations of InLoop have finished.
  Phi,       ///< (on entry, on the back edge, invariant step or null)
  AfterLoop, ///< The operand in the iteration that leaves InLoop.
  Load,      ///< (address)
  Update,    ///< (array contents, value written, address)
  Element,   ///< (array contents, address); Imm if fields share the contents.
  Pure,      ///< Some function of the operands, told apart by Imm.
  Opaque,    ///< Known only by its Variation, in Imm.
};

/// A node of the value graph. Integers are 64 bits wide and pointers are byte
/// addresses. Operands are older than their users, but for a Phi's last two.
struct Value {
  Op Kind = Op::Undefined;
  /// For a choice between pointers into different places, how deeply such
  /// choices nest. An access through it is one guarded access for each arm.
  uint8_t Forks = 0;
  unsigned Id = 0;
  int64_t Imm = 0;
  std::array<const Value *, 3> Ops = {};
  /// What this points into, if it is a pointer and that is known.
  const Region *Base = nullptr;
  const Loop *InLoop = nullptr;

  bool is(Op K) const { return Kind == K; }
  bool isConstant(int64_t N) const { return is(Op::Constant) && Imm == N; }
};

/// Applies an operator from Add to Either, wrapping on overflow. Division by
/// zero and oversized shifts have no result.
std::optional<int64_t> applyOperator(Op Kind, int64_t A, int64_t B);

/// Splits \p V into a value, null for a constant, plus a constant.
std::pair<const Value *, int64_t> splitOffset(const Value *V);

/// Owns the values of one kernel. Equal expressions are one node, so values
/// compare by address.
class ValueGraph {
public:
  const Value *leaf(Op Kind, int64_t Imm = 0);
  const Value *constant(int64_t N) { return leaf(Op::Constant, N); }
  const Value *undefined() { return leaf(Op::Undefined); }
  const Value *binary(Op Kind, const Value *A, const Value *B);
  const Value *offset(const Value *Pointer, int64_t Bytes);
  const Value *negate(const Value *Condition);
  const Value *truth(const Value *V);
  const Value *select(const Value *If, const Value *Then, const Value *Else);
  const Value *guard(const Value *Outer, const Value *Condition);
  const Value *afterLoop(const Value *V, const Loop &L);
  const Value *pure(int64_t Tag, llvm::ArrayRef<const Value *> Operands);
  const Value *opaque(Variation How, const Value *Input = nullptr);

  /// A node that does not keep track of pointers among its operands.
  const Value *derive(Op Kind, int64_t Imm, const Value *A,
                      const Value *B = nullptr, const Value *C = nullptr);

  /// A node equal to no other, for the caller to fill in.
  Value *fresh(Op Kind, int64_t Imm = 0, const Value *Operand = nullptr);

  /// Gives up following \p Pointer: what it can reach may now be read or
  /// written anywhere.
  void lose(const Value *Pointer);
  void lose(Object &O);
  unsigned lostObjects() const { return Lost; }

  llvm::ArrayRef<const Value *> values() const { return Values; }

private:
  Value *intern(Op Kind, int64_t Imm, const Value *A, const Value *B,
                const Value *C);
  const Value *add(const Value *A, const Value *B);
  const Value *simplify(Op Kind, const Value *A, const Value *B);

  using Key = std::tuple<unsigned, int64_t, unsigned, unsigned, unsigned>;
  llvm::BumpPtrAllocator Arena;
  /// The first value whose newest operand is this one. Most have no second,
  /// and this spares them a cache miss in the table of the rest.
  std::vector<std::pair<Key, Value *>> FirstUse;
  llvm::DenseMap<Key, Value *> Interned;
  std::vector<const Value *> Values;
  unsigned Lost = 0;
};

/// Whether \p V can differ between the iterations of \p L. A load counts as
/// unchanged while its address is.
bool variesIn(const Value *V, const Loop &L);

/// Calls \p Visit once on \p Root and on each value that it is computed from,
/// users first. Visit returns whether to look at a value's operands.
void walk(const Value *Root, llvm::function_ref<bool(const Value *)> Visit);

} // namespace warplint

#endif
