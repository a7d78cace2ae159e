// What one instantiation of a kernel does, with its callees inlined.

#ifndef WARPLINT_MODEL_KERNELMODEL_H
#define WARPLINT_MODEL_KERNELMODEL_H

#include "model/Launch.h"
#include "model/Value.h"
#include "target/Arithmetic.h"
#include "target/Gpu.h"
#include "target/Ptxas.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/SmallVector.h"
#include <deque>
#include <map>
#include <memory>
#include <string>

namespace clang {
class FunctionDecl;
class Stmt;
class Type;
class VarDecl;
} // namespace clang

namespace warplint {

/// One inlined call, or the kernel itself.
struct InlinedCall {
  const InlinedCall *Caller = nullptr;
  const clang::FunctionDecl *Function = nullptr;
  const clang::Stmt *Call = nullptr;
  const Value *This = nullptr;
  unsigned Depth = 0;
  /// The innermost call around it, or itself, of a lambda or functor that the
  /// kernel was instantiated to run. To the user, that is the kernel.
  const InlinedCall *Body = nullptr;
  bool InLibrary = false;
  /// Its place in the model's list.
  unsigned Id = 0;
};

/// A moment in the kernel's execution.
struct Point {
  const clang::Stmt *Node = nullptr;
  const InlinedCall *In = nullptr;
  const Loop *InLoop = nullptr;
  /// The conditions under which a thread gets here; null if it always does.
  const Value *Guard = nullptr;
  /// Grows in program order.
  unsigned Order = 0;
};

enum class Space : uint8_t { Local, Shared, Global, Constant };

/// The part of an object that a pointer may range over: all of it, or an array
/// inside it.
struct Region {
  Object *Owner = nullptr;
  int64_t Begin = 0;
  int64_t Bytes = 0;
  /// Whether its elements are scalars, and so all of one kind.
  bool Homogeneous = false;
};

/// A variable, a temporary, or the buffer behind a pointer that the kernel
/// was given.
struct Object {
  Space In = Space::Local;
  const clang::VarDecl *Variable = nullptr;
  /// For a buffer, the user's name for the pointer to it.
  std::string Name;
  /// And the argumentSlot of that pointer, if the kernel is given it.
  std::optional<int64_t> Slot;
  const InlinedCall *Scope = nullptr;
  Region Whole;
  const Value *Address = nullptr;
  /// The Order at which it last came into scope.
  unsigned Declared = 0;
  /// Its place in the model's list.
  unsigned Id = 0;
  bool HasArray = false;
  /// In scope at the point being interpreted.
  bool Alive = false;
  /// Its address went where the model cannot follow.
  bool Lost = false;
  /// No other pointer reaches it: `__restrict__`, or a constant.
  bool Unaliased = false;
  /// A library fixes the layout of its elements, so the user cannot change it.
  bool LibraryLayout = false;
  /// The user has stated that its layout must stay.
  bool FixedLayout = false;
  /// Objects whose addresses were ever stored in this one.
  llvm::SmallVector<Object *, 1> Pointees;
  /// The cells of LocalMemory that belong to it.
  llvm::SmallVector<unsigned, 1> Cells;
};

struct Loop {
  enum class Rolled : uint8_t { No, RunTimeBound, Pragma, TooLarge };

  Point At;
  const Value *Counter = nullptr;
  /// Whether an iteration is followed by another.
  const Value *Continues = nullptr;
  /// The Order of the first point after the loop.
  unsigned End = 0;
  /// The count in `#pragma unroll`: 0 if it has none.
  std::optional<int64_t> Pragma;
  /// The body runs once before the first test.
  bool TestsLast = false;

  std::optional<int64_t> MaxTrips;
  bool ExactTrips = false;
  /// Why nvcc will not unroll it fully. In doubt, it will.
  Rolled RolledBy = Rolled::No;

  bool unrolled() const { return RolledBy == Rolled::No; }
  bool contains(const Point &P) const {
    return At.Order < P.Order && P.Order < End;
  }
};

enum class AccessKind : uint8_t { Load, Store, Atomic };

/// A load or store. Local accesses are listed only for objects with arrays.
struct Access {
  AccessKind Kind = AccessKind::Load;
  Point At;
  /// Null when the pointer's origin is unknown.
  const Object *Target = nullptr;
  const Value *Address = nullptr;
  /// What was read or written.
  const Value *Data = nullptr;
  /// The bytes that one instruction moves, and that all of them move.
  int64_t Width = 0;
  int64_t Bytes = 0;
  /// The compiler must make it as it is written, as for any atomic.
  bool Volatile = false;
  /// Of the value. It is `char` for an intrinsic that moves plain bytes.
  const clang::Type *Type = nullptr;
  /// As a 16-byte `cp.async.cg` does, which L2 serves.
  bool BypassesL1 = false;
  /// An atomic on an integer, which nvcc joins for lanes with one address.
  bool Joinable = false;
  /// The Order from which it goes through a `__restrict__` variable.
  unsigned RestrictedSince = UINT_MAX;
  /// The size and alignment of the record whose member it is; 0 for none.
  int64_t RecordBytes = 0, RecordAlignment = 0;

  bool isLoad() const { return Kind == AccessKind::Load; }
  bool isIn(Space S) const { return Target && Target->In == S; }
};

/// Whether nvcc must allow for two accesses to known buffers to meet, in the
/// code from the Order \p From on.
inline bool mayAlias(const Access &A, const Access &B, unsigned From) {
  auto IsApart = [&](const Access &X) {
    return X.Target->Unaliased || X.RestrictedSince < From;
  };
  return !IsApart(A) && !IsApart(B) &&
         (A.Target == B.Target || !A.Target->Variable || !B.Target->Variable);
}

enum class WorkKind : uint8_t { Index, Bits, Real, Load };

/// An operation that takes instructions if its result is needed.
struct Work {
  WorkKind Kind = WorkKind::Index;
  /// A rough count of instructions.
  unsigned Cost = 1;
  Point At;
  const Value *Result = nullptr;
  Arithmetic Does = Arithmetic::Plain;
  /// In 64 bits, where that takes other instructions.
  bool Wide = false;
};

enum class EffectKind : uint8_t { Barrier, Clock, Other };

/// Something other than a store that the compiler must keep.
struct Effect {
  EffectKind Kind = EffectKind::Other;
  Point At;
  const Value *Input = nullptr;
  const Value *Result = nullptr;
};

enum class SyncKind : uint8_t {
  Block,   ///< __syncthreads, with or without a vote.
  Warp,    ///< __syncwarp
  Lanes,   ///< A shuffle, vote or matrix instruction, at which lanes meet.
  Fence,   ///< Orders one thread's accesses, and waits for nobody.
  Trap,    ///< Ends the kernel, as a failed assertion does.
  Unknown, ///< May order threads in a way that is not modelled.
};

/// A place where threads may wait for one another.
struct Sync {
  SyncKind Kind = SyncKind::Unknown;
  Point At;
  /// The lanes that it names; null if it names none.
  const Value *Mask = nullptr;
  /// Of a block's vote.
  const Value *Result = nullptr;
};

/// A write to a local object.
struct Assignment {
  Point At;
  const Object *Target = nullptr;
  const Value *Data = nullptr;
};

/// A place where the compiler itself loses sight of a local object.
struct Escape {
  Point At;
  const Object *Target = nullptr;
  /// Null when the address is stored, or the call is indirect.
  const clang::FunctionDecl *Callee = nullptr;
};

enum class FalseSinkKind : uint8_t { EmptyAsm, VolatileLocal, VoidCast };

/// A construct that is often taken to keep a value, and does not.
struct FalseSink {
  FalseSinkKind Kind = FalseSinkKind::VoidCast;
  Point At;
  const Value *Data = nullptr;
};

/// A `double` that is implicitly converted to `float`, or compared.
struct Narrowing {
  /// Its node is the `double` expression, a compound assignment or a
  /// comparison.
  Point At;
  const Value *Result = nullptr;
};

/// The last subscript in `a[y][x]`.
struct RowIndex {
  /// Its node is the subscript expression.
  Point At;
  const Value *Index = nullptr;
  int64_t Length = 0;
};

/// A call of `__builtin_assume_aligned`.
struct AlignmentHint {
  Point At;
  const Value *Pointer = nullptr;
  int64_t Bytes = 1;
};

/// A value that the model cannot follow, and why.
struct Unknown {
  Point At;
  const Value *Result = nullptr;
  /// Completes "the value is ...".
  llvm::StringRef Reason;
  const clang::FunctionDecl *Callee = nullptr;
};

struct Name {
  std::string Text;
  const clang::VarDecl *Variable = nullptr;
  /// Of several names for one value, the one with the least is used.
  unsigned Depth = 0;
  /// For a part of a parameter, the last field on the way to it, and the slot
  /// of the array that it is an element of, if any.
  llvm::StringRef Field = {};
  std::optional<int64_t> Array = std::nullopt;
};

/// A call of the user's whose callee has no body here.
struct ExternalCall {
  Point At;
  /// Null if it is indirect.
  const clang::FunctionDecl *Callee = nullptr;
  /// By argumentSlot.
  std::map<int64_t, const Value *> Arguments;
  /// Another unit's summary of the callee stands for it.
  bool Followed = false;
};

/// The result of interpreting a kernel. Every list is in program order, and a
/// loop's body appears once, in terms of its counter.
struct KernelModel {
  /// Or a device function that is looked at without a caller.
  const clang::FunctionDecl *Kernel = nullptr;
  bool IsFunction = false;
  /// Integers wrap at their width, and no address is an approximation. The
  /// rules that find bugs need that; those that match patterns do without.
  bool IsExact = false;
  /// What that returns, if it is a scalar.
  const Value *Result = nullptr;
  std::vector<Launch> Launches;
  /// Those of the source alone, with nothing that is stated or recorded.
  std::vector<Launch> WrittenLaunches;
  /// From `__launch_bounds__`.
  std::optional<int64_t> MaxThreads;
  /// What that, `__maxnreg__` and `-maxrregcount` leave a thread.
  int64_t MaxRegisters = MaxThreadRegisters;
  /// With `--compile`, what ptxas has made of it.
  std::optional<Compiled> Machine;
  /// nvcc is given `--restrict`.
  bool RestrictsParameters = false;
  ValueGraph Graph;
  std::deque<InlinedCall> Calls;
  std::deque<Object> Objects;
  std::deque<Region> Regions;
  std::deque<Loop> LoopStorage;

  std::vector<Loop *> Loops;
  std::vector<Access> Accesses;
  std::vector<Work> Works;
  /// To and from floating point. The Result of each is its operand.
  std::vector<Work> Conversions;
  std::vector<Effect> Effects;
  std::vector<Sync> Syncs;
  /// In an exact model, where each statement of the kernel's own blocks starts.
  std::vector<Point> Statements;
  std::vector<Assignment> Assignments;
  std::vector<Escape> Escapes;
  std::vector<FalseSink> Sinks;
  std::vector<Narrowing> Narrowings;
  std::vector<RowIndex> RowIndices;
  std::vector<AlignmentHint> AlignmentHints;
  std::vector<Unknown> Unknowns;
  std::vector<ExternalCall> ExternalCalls;
  /// Code that a constant condition switches off.
  std::vector<Point> Skipped;
  /// Values that a branch with a constant condition overwrites or makes moot.
  std::vector<const Value *> Overridden;
  /// The outermost variable that first held each value.
  llvm::DenseMap<const Value *, Name> Names;
  /// By the tag of a Pure value, the functions that are a Min, a Max or an Add
  /// of reals. An Add of three is `a * b + c`.
  llvm::DenseMap<int64_t, Op> RealOperators;
  /// Which axes of threadIdx are read.
  std::array<bool, 3> UsesThreadAxis = {};
  /// It shuffles or votes, so its results depend on who shares a warp.
  bool LanesCooperate = false;
  /// Some code did not compile, so values may have uses that are not seen.
  bool HasBrokenCode = false;

  /// By value Id.
  std::vector<Variation> Variations;
  llvm::BitVector Live;
  /// By index in Accesses: whether the optimiser keeps it.
  llvm::BitVector LiveAccesses;

  Variation variation(const Value *V) const { return Variations[V->Id]; }
  bool isLive(const Value *V) const { return Live[V->Id]; }
  bool isLive(const Access &A) const {
    return LiveAccesses[&A - Accesses.data()];
  }

  /// `Compute(*this)`, which runs once. Call it only on a finished model.
  template <auto Compute> auto &analysis() const {
    using Outcome = decltype(Compute(*this));
    static const char Key = 0;
    void *Known = Analyses.lookup(&Key).get();
    if (!Known) {
      // Compute may ask for other analyses, and so move the table.
      std::shared_ptr<Outcome> Made(new Outcome(Compute(*this)));
      Known = (Analyses[&Key] = std::move(Made)).get();
    }
    return *static_cast<Outcome *>(Known);
  }

private:
  mutable llvm::DenseMap<const void *, std::shared_ptr<void>> Analyses;
};

/// The entries of one of the model's lists from one Order up to another.
template <typename T>
llvm::ArrayRef<T> between(const std::vector<T> &List, unsigned Begin,
                          unsigned End) {
  auto From = [&](unsigned Order) {
    return List.data() +
           (llvm::partition_point(
                List, [&](const T &Item) { return Item.At.Order < Order; }) -
            List.begin());
  };
  return {From(Begin), From(End)};
}

template <typename T>
llvm::ArrayRef<T> within(const std::vector<T> &List, const Loop &L) {
  return between(List, L.At.Order, L.End);
}

} // namespace warplint

#endif
