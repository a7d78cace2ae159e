// Inline PTX: its accesses, and the integer arithmetic that leads to them.

#include "interpret/Interpreter.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace warplint {

/// The values of one statement's operands and of its own registers. Null stands
/// for one that is not followed.
class Interpreter::PtxRegisters {
public:
  explicit PtxRegisters(ValueGraph &Graph) : Graph(Graph) {}

  /// \p Operand is a register, a number, or an address such as "[%1 + 16]".
  const Value *get(StringRef Operand) const {
    Operand = Operand.trim();
    if (Operand.consume_front("!"))
      return get(Operand) ? Graph.negate(get(Operand)) : nullptr;
    if (Operand.consume_front("[") && Operand.consume_back("]")) {
      const auto [Start, Offset] = Operand.split('+');
      return apply(Op::Add, get(Start),
                   Offset.empty() ? Graph.constant(0) : get(Offset));
    }
    int64_t N = 0;
    return Operand.getAsInteger(0, N) ? Known.lookup(Operand)
                                      : Graph.constant(N);
  }

  void set(StringRef Operand, const Value *V) {
    for (const StringRef Name : llvm::split(Operand.trim("{}"), ','))
      Known[Name.trim()] = Operand.starts_with("{") ? nullptr : V;
  }

  const Value *compute(const PtxInstruction &I) const {
    if (!I.Predicate.empty() || !I.isIntegral() || I.Operands.size() < 2)
      return nullptr;
    const Value *A = get(I.Operands[1]);
    if (I.Operands.size() == 2)
      return llvm::is_contained({"mov", "cvt", "cvta"}, I.Opcode) ? A : nullptr;
    const Value *B = get(I.Operands[2]);
    if (!A || !B)
      return nullptr;
    if (I.Opcode == "setp" && I.Operands.size() == 3)
      return I.has("ne")   ? Graph.negate(apply(Op::Equal, A, B))
             : I.has("eq") ? apply(Op::Equal, A, B)
             : I.has("lt") ? apply(Op::Less, A, B)
                           : nullptr;
    const Op Operator = llvm::StringSwitch<Op>(I.Opcode)
                            .Case("add", Op::Add)
                            .Case("sub", Op::Sub)
                            .Case("mul", Op::Mul)
                            .Case("mad", Op::Mul)
                            .Case("shl", Op::Shl)
                            .Case("shr", Op::Shr)
                            .Default(Op::Undefined);
    if (Operator == Op::Undefined)
      return nullptr;
    const Value *Result = I.has("hi")
                              ? Graph.highProduct(A, B, int64_t{I.bytes()} * 8)
                              : apply(Operator, A, B);
    return I.Operands.size() > 3 ? apply(Op::Add, Result, get(I.Operands[3]))
                                 : Result;
  }

private:
  const Value *apply(Op Operator, const Value *A, const Value *B) const {
    return A && B ? Graph.binary(Operator, A, B) : nullptr;
  }

  ValueGraph &Graph;
  llvm::StringMap<const Value *> Known;
};

void Interpreter::followPtx(const PtxInstruction &I, PtxRegisters &Registers,
                            const Stmt *Node) {
  const Value *Runs =
      I.Predicate.empty() ? Graph.constant(1) : Registers.get(I.Predicate);
  auto Touch = [&](AccessKind Kind, size_t Operand, int64_t Bytes) {
    const Value *Address = Operand < I.Operands.size()
                               ? Registers.get(I.Operands[Operand])
                               : nullptr;
    if (Runs && Address && Bytes > 0)
      branch(Runs, [&] { touch(Kind, Address, Bytes, Node); }, [] {});
  };

  syncAtPtx(
      I,
      llvm::map_to_vector(I.Operands,
                          [&](StringRef Text) { return Registers.get(Text); }),
      Node);
  if (I.Opcode == "ld" || I.Opcode == "ldu") {
    Touch(AccessKind::Load, 1, I.bytes());
  } else if (I.Opcode == "st") {
    Touch(AccessKind::Store, 0, I.bytes());
  } else if (I.Opcode == "atom" || I.Opcode == "red") {
    Touch(AccessKind::Atomic, I.Opcode == "atom", I.bytes());
  } else if (I.Opcode == "cp" && (I.has("ca") || I.has("cg")) &&
             I.Operands.size() > 2) {
    const Value *To = Registers.get(I.Operands[0]),
                *From = Registers.get(I.Operands[1]),
                *Size = Registers.get(I.Operands[2]);
    if (Runs && To && From && Size && Size->is(Op::Constant) && Size->Imm > 0)
      branch(
          Runs, [&] { copyAsync(To, From, Size->Imm, I.has("cg"), Node); },
          [] {});
  } else if (Runs && (I.Opcode == "ldmatrix" || I.Opcode == "stmatrix")) {
    // Eight lanes name the rows of each matrix.
    const int64_t Lanes = I.has("x4") ? 32 : I.has("x2") ? 16 : 8;
    Runs = Graph.binary(
        Op::LogicalAnd, Runs,
        Graph.binary(Op::Less,
                     readRegister({Builtin::Kind::Register, Op::LaneId}, Node),
                     Graph.constant(Lanes)));
    const bool Loads = I.Opcode == "ldmatrix";
    Touch(Loads ? AccessKind::Load : AccessKind::Store, Loads, MaxAccessBytes);
    sync(SyncKind::Lanes, Node);
  }
  if (!I.Operands.empty())
    Registers.set(I.Operands.front(), Registers.compute(I));
}

void Interpreter::executeAsm(const GCCAsmStmt &Asm) {
  const PtxSummary &Ptx = Functions.ptxOf(Asm);

  PtxRegisters Registers(Graph);
  auto NameOf = [](size_t Operand) { return "%" + std::to_string(Operand); };
  Values Outputs, Inputs;
  for (unsigned I = 0; I < Asm.getNumOutputs(); ++I) {
    Outputs.push_back(evaluate(Asm.getOutputExpr(I)));
    if (Asm.isOutputPlusConstraint(I))
      Registers.set(NameOf(I), Inputs.emplace_back(
                                   read(Asm.getOutputExpr(I), Outputs.back())));
  }
  for (const auto &[I, Input] : llvm::enumerate(Asm.inputs()))
    Registers.set(NameOf(Outputs.size() + I),
                  Inputs.emplace_back(evaluate(Input)));

  if (Ptx.Instructions.empty()) {
    for (const Value *Input : Inputs)
      Model.Sinks.push_back({FalseSinkKind::EmptyAsm, here(&Asm), Input});
    return;
  }

  const Builtin Register =
      Ptx.Register.empty() ? Builtin() : classifyRegister(Ptx.Register);
  if (Register.Is != Builtin::Kind::None && Outputs.size() == 1) {
    assign(Asm.getOutputExpr(0), Outputs[0], readRegister(Register, &Asm));
    return;
  }

  for (const PtxInstruction &I : Ptx.Instructions)
    followPtx(I, Registers, &Asm);
  const Value *Result = nullptr;
  if (Ptx.Arithmetic) {
    const Value *Followed =
        Outputs.size() == 1 ? Registers.get(NameOf(0)) : nullptr;
    Result = work(Followed ? WorkKind::Index : WorkKind::Real,
                  Ptx.Instructions.size(),
                  Followed ? Followed : Graph.pure(tagOf(&Asm), Inputs), &Asm);
    if (Asm.isVolatile() || Outputs.empty())
      effect(EffectKind::Other, &Asm, Result);
  } else {
    effect(Ptx.Barrier && Outputs.empty() ? EffectKind::Barrier
                                          : EffectKind::Other,
           &Asm, Inputs);
    Result = Graph.opaque(Variation::Thread);
    if (!Outputs.empty())
      unknown(Result, &Asm, "from inline PTX");
    if (Ptx.Register.starts_with("lanemask_"))
      Result = Graph.pure(LaneMaskTag, Result);
  }
  for (const auto &[I, Address] : llvm::enumerate(Outputs))
    assign(Asm.getOutputExpr(I), Address,
           I ? Graph.pure(I, Result)
             : wrap(Result, Asm.getOutputExpr(I)->getType()));
}

} // namespace warplint
