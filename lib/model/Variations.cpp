#include "model/Variations.h"

namespace warplint {

static Variation transfer(const Value &V, llvm::ArrayRef<Variation> Known) {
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
        Of(V.address()) == Variation::Constant)
      return Variation::Unknown;
    return Operands;
  default:
    return Operands;
  }
}

std::vector<Variation> computeVariations(const KernelModel &Model) {
  const llvm::ArrayRef<const Value *> Values = Model.Graph.values();
  std::vector<Variation> Result(Values.size(), Variation::Constant);
  // Each value's users, as a list of the places where they have it as operand.
  constexpr unsigned Places = 3, End = ~0U;
  std::vector<unsigned> First(Values.size(), End), Next(Values.size() * Places);
  std::vector<unsigned> Pending;
  for (const Value *V : Values) {
    Result[V->Id] = transfer(*V, Result);
    for (const auto &[I, Operand] : llvm::enumerate(V->operands()))
      if (const unsigned Use = V->Id * Places + I; Operand)
        Next[Use] = std::exchange(First[Operand->Id], Use);
    if (V->is(Op::Phi))
      Pending.push_back(V->Id);
  }

  while (!Pending.empty()) {
    const unsigned Id = Pending.back();
    Pending.pop_back();
    if (const Variation Now = transfer(*Values[Id], Result); Now > Result[Id]) {
      Result[Id] = Now;
      const size_t Old = Pending.size();
      for (unsigned Use = First[Id]; Use != End; Use = Next[Use])
        Pending.push_back(Use / Places);
      std::reverse(Pending.begin() + Old, Pending.end());
    }
  }
  return Result;
}

} // namespace warplint
