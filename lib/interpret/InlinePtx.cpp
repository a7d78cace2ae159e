#include "interpret/InlinePtx.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace warplint {

// Carry instructions are absent: they pass a flag between statements.
constexpr llvm::StringLiteral ArithmeticOpcodes =
    "abs add and bfe bfi bfind brev clz cnot copysign cos cvt div dp2a dp4a "
    "ex2 fma lg2 lop3 mad mad24 max min mov mul mul24 neg not or popc prmt rcp "
    "rem rsqrt sad selp set setp shf shl shr sin slct sqrt sub tanh xor";
constexpr llvm::StringLiteral BarrierOpcodes = "bar barrier fence membar";

static bool isOneOf(StringRef Word, StringRef List) {
  return llvm::is_contained(llvm::split(List, ' '), Word);
}

/// Drops the blanks, braces and comments before an instruction.
static StringRef skipFiller(StringRef Text) {
  while (true) {
    Text = Text.ltrim(" \t\r\n{};");
    if (Text.starts_with("//"))
      Text = Text.split('\n').second;
    else if (Text.starts_with("/*"))
      Text = Text.split("*/").second;
    else
      return Text;
  }
}

/// The first name after '%' that is not an operand's number.
static StringRef namedRegister(StringRef Instruction) {
  for (const StringRef Piece : llvm::drop_begin(llvm::split(Instruction, '%')))
    if (!Piece.empty() && llvm::isAlpha(Piece.front()))
      return Piece.take_while(
          [](char C) { return llvm::isAlnum(C) || C == '_' || C == '.'; });
  return {};
}

PtxSummary summarizePtx(StringRef Text) {
  PtxSummary Summary;
  while (!(Text = skipFiller(Text)).empty()) {
    StringRef Instruction;
    std::tie(Instruction, Text) = Text.split(';');
    if (Instruction.starts_with(".reg"))
      continue;
    if (Instruction.starts_with("@"))
      Instruction = Instruction.drop_until(llvm::isSpace).ltrim();

    const StringRef Opcode = Instruction.take_while(llvm::isAlnum);
    const StringRef Register = namedRegister(Instruction);
    Summary.Arithmetic &= isOneOf(Opcode, ArithmeticOpcodes) &&
                          Register.empty() && !Instruction.contains(".cc");
    Summary.Barrier &= isOneOf(Opcode, BarrierOpcodes);
    Summary.Register =
        ++Summary.Instructions == 1 && Opcode == "mov" ? Register : "";
  }
  return Summary;
}

} // namespace warplint
