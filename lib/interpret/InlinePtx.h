// What a piece of inline PTX does, as far as its text shows.

#ifndef WARPLINT_INTERPRET_INLINEPTX_H
#define WARPLINT_INTERPRET_INLINEPTX_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

namespace warplint {

struct PtxInstruction {
  /// As in "p" or "!p"; empty if it always runs.
  llvm::StringRef Predicate;
  llvm::StringRef Opcode;
  /// The words after the opcode, without their dots.
  llvm::SmallVector<llvm::StringRef, 6> Modifiers;
  /// A list in braces, or an address in brackets, is one.
  llvm::SmallVector<llvm::StringRef, 4> Operands;

  bool has(llvm::StringRef Modifier) const;
  /// Whether it names types, and only integers.
  bool isIntegral() const;
  /// The bytes of its last type, times its vector's length; 0 if it has none.
  unsigned bytes() const;
};

struct PtxSummary {
  llvm::SmallVector<PtxInstruction, 2> Instructions;
  /// Every instruction is known to compute only from its own operands.
  bool Arithmetic = true;
  /// Every instruction is a barrier or fence.
  bool Barrier = true;
  /// The special register, without '%', if the text is one move from it.
  llvm::StringRef Register;
};

/// Reads the template of an `asm` statement. Any text is accepted; an
/// instruction that is not recognised is neither arithmetic nor a barrier.
PtxSummary summarizePtx(llvm::StringRef Text);

} // namespace warplint

#endif
