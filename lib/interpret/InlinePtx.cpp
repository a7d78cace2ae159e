#include "interpret/InlinePtx.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace warplint {

// Carry instructions are absent: they pass a flag between statements.
constexpr llvm::StringLiteral ArithmeticOpcodes =
    "abs add and bfe bfi bfind brev clz cnot copysign cos cvt cvta div dp2a "
    "dp4a "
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

static llvm::SmallVector<StringRef, 4> splitOperands(StringRef Text) {
  llvm::SmallVector<StringRef, 4> Result;
  while (!(Text = Text.ltrim(", \t\r\n")).empty()) {
    const size_t Close = Text.front() == '{'   ? Text.find('}')
                         : Text.front() == '[' ? Text.find(']')
                                               : 0;
    const size_t End = Text.find(',', Close);
    Result.push_back(Text.take_front(End).rtrim());
    Text = Text.substr(End);
  }
  return Result;
}

/// The bits of a type such as "u32" or "f16x2"; 0 for another word.
static unsigned bitsOf(StringRef Word) {
  unsigned Bits = 0;
  if (!Word.consume_front("bf") && !Word.consume_front("b") &&
      !Word.consume_front("f") && !Word.consume_front("s") &&
      !Word.consume_front("u"))
    return 0;
  return Word.consumeInteger(10, Bits) || Bits > 128 ? 0
         : Word == "x2"                              ? 2 * Bits
                                                     : Bits;
}

bool PtxInstruction::has(StringRef Modifier) const {
  return llvm::is_contained(Modifiers, Modifier);
}

bool PtxInstruction::isIntegral() const {
  return bytes() && llvm::none_of(Modifiers, [](StringRef Word) {
           return Word == "cc" || Word == "sat" || Word.contains('f') ||
                  Word.contains('x');
         });
}

unsigned PtxInstruction::bytes() const {
  unsigned Bits = 0;
  for (const StringRef Word : Modifiers)
    Bits = bitsOf(Word) ? bitsOf(Word) : Bits;
  return Bits / 8 * (has("v8") ? 8 : has("v4") ? 4 : has("v2") ? 2 : 1);
}

PtxSummary summarizePtx(StringRef Text) {
  PtxSummary Summary;
  while (!(Text = skipFiller(Text)).empty()) {
    StringRef Instruction;
    std::tie(Instruction, Text) = Text.split(';');
    if (Instruction.starts_with(".reg"))
      continue;
    PtxInstruction &Parsed = Summary.Instructions.emplace_back();
    if (Instruction.consume_front("@")) {
      Parsed.Predicate = Instruction.take_until(llvm::isSpace);
      Instruction = Instruction.drop_until(llvm::isSpace).ltrim();
    }

    const StringRef Opcode = Parsed.Opcode =
        Instruction.take_while(llvm::isAlnum);
    const StringRef Head = Instruction.take_while([](char C) {
      return llvm::isAlnum(C) || StringRef("._:").contains(C);
    });
    Head.drop_front(Opcode.size())
        .split(Parsed.Modifiers, '.', -1, /*KeepEmpty=*/false);
    Parsed.Operands = splitOperands(Instruction.drop_front(Head.size()));
    const StringRef Register = namedRegister(Instruction);
    Summary.Arithmetic &= isOneOf(Opcode, ArithmeticOpcodes) &&
                          Register.empty() && !Instruction.contains(".cc");
    Summary.Barrier &= isOneOf(Opcode, BarrierOpcodes);
    Summary.Register =
        Summary.Instructions.size() == 1 && Opcode == "mov" ? Register : "";
  }
  return Summary;
}

} // namespace warplint
