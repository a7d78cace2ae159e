#include "model/Variations.h"
#include "model/Algebra.h"
#include "llvm/ADT/DenseSet.h"
#include <numeric>

namespace warplint {

/// The reads of arrays of records whose own field is as variable as any.
using Elements = llvm::DenseSet<const Value *>;

static Variation transfer(const Value &V, llvm::ArrayRef<Variation> Known,
                          const Elements &Varying) {
  auto Of = [&](const Value *Operand) {
    return Operand ? Known[Operand->Id] : Variation::Constant;
  };
  Variation Operands = Variation::Constant;
  for (const Value *Operand : V.operands())
    Operands = std::max(Operands, Of(Operand));
  switch (V.Kind) {
  case Op::ThreadIdx:
  case Op::LaneId:
    return Variation::Thread;
  case Op::BlockIdx:
    return Variation::Block;
  case Op::BlockDim:
  case Op::GridDim:
  case Op::Argument:
    return Variation::Grid;
  case Op::Opaque:
    return static_cast<Variation>(V.Imm);
  case Op::Counter:
    return V.InLoop->unrolled() ? Variation::Constant : Variation::Grid;
  case Op::Phi:
    // Threads that are still in a loop are in the same iteration of it.
    return V.next() == &V || V.InLoop->unrolled()
               ? Operands
               : std::max(Operands, Variation::Grid);
  case Op::Select:
    // The compiler takes an undefined arm to equal the other.
    return V.onlyDefinedArm() ? Of(V.onlyDefinedArm()) : Operands;
  case Op::Load:
    if (!V.address()->Base)
      return Variation::Unknown;
    return std::max(Operands, V.address()->Base->Owner->In == Space::Shared
                                  ? Variation::Block
                                  : Variation::Grid);
  case Op::Element:
    // In an array of records, the run-time field may not be the one read.
    if (V.Imm && Of(V.contents()) > Of(V.address()) &&
        Of(V.address()) == Variation::Constant && !Varying.contains(&V))
      return Variation::Unknown;
    return Operands;
  default:
    return Operands;
  }
}

static std::vector<Variation> solve(const KernelModel &Model,
                                    const Elements &Varying) {
  const llvm::ArrayRef<const Value *> Values = Model.Graph.values();
  std::vector<Variation> Result(Values.size(), Variation::Constant);
  // Each value's users, as a list of the places where they have it as operand.
  constexpr unsigned Places = 3, End = ~0U;
  std::vector<unsigned> First(Values.size(), End), Next(Values.size() * Places);
  std::vector<unsigned> Pending;
  for (const Value *V : Values) {
    Result[V->Id] = transfer(*V, Result, Varying);
    for (const auto &[I, Operand] : llvm::enumerate(V->operands()))
      if (const unsigned Use = V->Id * Places + I; Operand)
        Next[Use] = std::exchange(First[Operand->Id], Use);
    if (V->is(Op::Phi))
      Pending.push_back(V->Id);
  }

  while (!Pending.empty()) {
    const unsigned Id = Pending.back();
    Pending.pop_back();
    if (const Variation Now = transfer(*Values[Id], Result, Varying);
        Now > Result[Id]) {
      Result[Id] = Now;
      const size_t Old = Pending.size();
      for (unsigned Use = First[Id]; Use != End; Use = Next[Use])
        Pending.push_back(Use / Places);
      std::reverse(Pending.begin() + Old, Pending.end());
    }
  }
  return Result;
}

/// Whether a store to the field that \p Read reads is as variable as the array.
static bool readsVaryingField(const Access &Read, const KernelModel &Model,
                              llvm::ArrayRef<Variation> Known, Algebra &Math) {
  const Variation All = Known[Read.Data->contents()->Id];
  return All != Variation::Unknown &&
         llvm::any_of(Model.Accesses, [&](const Access &Store) {
           if (Store.Target != Read.Target || Store.isLoad() ||
               Store.At.Order > Read.At.Order ||
               Known[(Store.Data->is(Op::Update) && Store.Data->address()
                          ? Store.Data->stored()
                          : Store.Data)
                         ->Id] != All)
             return false;
           const Polynomial Gap =
               Math.expand(Read.Address) + Math.expand(Store.Address) * -1;
           int64_t Record = 0, Fixed = 0;
           for (const auto &[Atoms, Factor] : Gap.terms())
             (Atoms.empty() ? Fixed : Record) =
                 Atoms.empty() ? Factor : std::gcd(Record, Factor % INT32_MAX);
           return Record ? Fixed % Record == 0 : Fixed == 0;
         });
}

std::vector<Variation> computeVariations(const KernelModel &Model) {
  // Each round follows the data through one more array.
  constexpr unsigned MaxRounds = 4, MaxReads = 256;
  Elements Varying;
  Algebra Math(Model);
  for (unsigned Round = 1;; ++Round) {
    std::vector<Variation> Result = solve(Model, Varying);
    const size_t Before = Varying.size();
    unsigned Reads = 0;
    for (const Access &A : Model.Accesses)
      if (Round < MaxRounds && A.isLoad() && A.isIn(Space::Local) &&
          A.Data->is(Op::Element) && A.Data->Imm &&
          Result[A.Data->Id] == Variation::Unknown && ++Reads <= MaxReads &&
          readsVaryingField(A, Model, Result, Math))
        Varying.insert(A.Data);
    if (Varying.size() == Before)
      return Result;
  }
}

} // namespace warplint
