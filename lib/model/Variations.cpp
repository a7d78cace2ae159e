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
  std::vector<llvm::SmallVector<unsigned, 2>> Users(Values.size());
  std::vector<unsigned> Pending;
  for (const Value *V : Values) {
    Result[V->Id] = transfer(*V, Result);
    for (const Value *Operand : V->operands())
      if (Operand)
        Users[Operand->Id].push_back(V->Id);
    if (V->is(Op::Phi))
      Pending.push_back(V->Id);
  }

  while (!Pending.empty()) {
    const unsigned Id = Pending.back();
    Pending.pop_back();
    if (const Variation Now = transfer(*Values[Id], Result); Now > Result[Id]) {
      Result[Id] = Now;
      llvm::append_range(Pending, Users[Id]);
    }
  }
  return Result;
}

} // namespace warplint
