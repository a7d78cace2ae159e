// What a piece of inline PTX does, as far as its text shows.

#ifndef WARPLINT_INTERPRET_INLINEPTX_H
#define WARPLINT_INTERPRET_INLINEPTX_H

#include "llvm/ADT/StringRef.h"

namespace warplint {

struct PtxSummary {
  unsigned Instructions = 0;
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
