// Symbolic values: the expressions that a kernel's variables stand for.

#ifndef WARPLINT_MODEL_VALUE_H
#define WARPLINT_MODEL_VALUE_H

#include "model/Assert.h"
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
  Argument, ///< The part of a parameter whose argumentSlot is Imm.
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
  LogicalAnd,
  LogicalOr,
  Not,
  Wrap,      ///< The operand's low Imm bits; with their sign if Imm < 0.
  Select,    ///< (condition, ifTrue, ifFalse)
  Guard,     ///< (outerGuard or null, condition), Imm conditions deep.
  Counter,   ///< How many iterations of InLoop have finished.
  Phi,       ///< (initial, next, step): a variable that InLoop changes.
  AfterLoop, ///< The operand in the iteration that leaves InLoop.
  Load,      ///< (address)
  Update,    ///< (contents, stored, address): an array after a write.
  Element,   ///< (contents, address); Imm if fields share the contents.
  Pure,      ///< Some function of the operands, told apart by Imm.
  Opaque,    ///< Known only by its Variation, in Imm.
};

/// The Imm of the Pure value that is a register such as %lanemask_lt.
constexpr int64_t LaneMaskTag = INT64_MIN;

/// In an exact model, the Imm of an operator on unsigned 64-bit integers.
constexpr int64_t UnsignedTag = 1;

/// A node of the value graph. Integers are 64 bits wide and pointers are byte
/// addresses. Operands are older than their users, but for a Phi's last two.
class Value {
public:
  Op Kind = Op::Undefined;
  /// For a choice between pointers into different places, how deeply such
  /// choices nest. An access through it is one guarded access for each arm.
  uint8_t Forks = 0;
  unsigned Id = 0;
  int64_t Imm = 0;
  /// What this points into, if it is a pointer and that is known.
  const Region *Base = nullptr;
  const Loop *InLoop = nullptr;

  bool is(Op K) const { return Kind == K; }
  bool isConstant(int64_t N) const { return is(Op::Constant) && Imm == N; }
  bool isBinary() const { return Kind >= Op::Add && Kind <= Op::LogicalOr; }
  bool isCondition() const { return Kind >= Op::Equal && Kind <= Op::Not; }
  bool isLeaf() const { return !Operands[0]; }

  /// For code that treats all alike. Unused places are null.
  const std::array<const Value *, 3> &operands() const { return Operands; }

  const Value *lhs() const { return get(0, isBinary()); }
  const Value *rhs() const { return get(1, isBinary()); }
  /// Of a Pure value, the first.
  const Value *operand() const {
    return get(0, is(Op::Not) || is(Op::Wrap) || is(Op::AfterLoop) ||
                      is(Op::Pure));
  }

  const Value *condition() const {
    return get(is(Op::Guard), is(Op::Select) || is(Op::Guard));
  }
  const Value *outerGuard() const { return get(0, is(Op::Guard)); }
  const Value *ifTrue() const { return get(1, is(Op::Select)); }
  const Value *ifFalse() const { return get(2, is(Op::Select)); }
  /// If one arm of a Select is undefined, the other; otherwise null.
  const Value *onlyDefinedArm() const {
    return ifTrue()->is(Op::Undefined)    ? ifFalse()
           : ifFalse()->is(Op::Undefined) ? ifTrue()
                                          : nullptr;
  }

  const Value *initial() const { return get(0, is(Op::Phi)); }
  /// Null until the loop's body has been interpreted.
  const Value *next() const { return get(1, is(Op::Phi)); }
  /// What each iteration adds, if that is always the same; otherwise null.
  const Value *step() const { return get(2, is(Op::Phi)); }
  void setNext(const Value *V) { Operands[1] = V; }
  void setStep(const Value *V) { Operands[2] = V; }

  const Value *address() const {
    return is(Op::Update)
               ? Operands[2]
               : get(is(Op::Element), is(Op::Load) || is(Op::Element));
  }
  const Value *contents() const {
    return get(0, is(Op::Element) || is(Op::Update));
  }
  const Value *stored() const { return get(1, is(Op::Update)); }

private:
  friend class ValueGraph;

  const Value *get(unsigned Index, [[maybe_unused]] bool Has) const {
    WARPLINT_ASSERT(Has, "a value of this kind has no such operand");
    return Operands[Index];
  }

  std::array<const Value *, 3> Operands = {};
  /// Links the first few values whose newest operand is this one.
  mutable Value *FirstUser = nullptr;
  Value *NextUser = nullptr;
};

/// Applies an operator from Add to LogicalOr, wrapping on overflow. Division by
/// zero and oversized shifts have no result.
inline std::optional<int64_t> applyOperator(Op Kind, int64_t A, int64_t B) {
  const uint64_t X = A, Y = B;
  switch (Kind) {
  case Op::Add:
    return X + Y;
  case Op::Sub:
    return X - Y;
  case Op::Mul:
    return X * Y;
  case Op::Div:
  case Op::Rem:
    if (B == 0 || (B == -1 && A == INT64_MIN))
      return std::nullopt;
    return Kind == Op::Div ? A / B : A % B;
  case Op::Shl:
  case Op::Shr:
    if (Y >= 64)
      return std::nullopt;
    return Kind == Op::Shl ? static_cast<int64_t>(X << Y) : A >> Y;
  case Op::And:
    return A & B;
  case Op::Or:
    return A | B;
  case Op::Xor:
    return A ^ B;
  case Op::Min:
    return std::min(A, B);
  case Op::Max:
    return std::max(A, B);
  case Op::Equal:
    return A == B;
  case Op::Less:
    return A < B;
  case Op::LogicalAnd:
    return A && B;
  case Op::LogicalOr:
    return A || B;
  default:
    return std::nullopt;
  }
}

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
  /// The upper half of a product of integers with that many \p Bits.
  const Value *highProduct(const Value *A, const Value *B, int64_t Bits);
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

  /// Where \p Wanted is or should be kept, among the users of \p Newest.
  Value *&slotFor(const Value &Wanted, const Value *Newest);

  using Key = std::tuple<unsigned, int64_t, unsigned, unsigned, unsigned>;
  llvm::BumpPtrAllocator Arena;
  /// Most values are found here, or in a short list at their newest operand,
  /// which spares them a cache miss in the table of the rest.
  std::array<Value *, 1024> SmallConstants = {};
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

/// The conditions that \p Condition joins with `&&`.
llvm::SmallVector<const Value *> conjuncts(const Value *Condition);

} // namespace warplint

#endif
