// Guesses the flags that a unit lacks for want of a compile database.

#ifndef WARPLINT_PROJECT_INFERENCE_H
#define WARPLINT_PROJECT_INFERENCE_H

#include "frontend/Trace.h"

namespace warplint {

/// Gives each of \p Units that is Inferred the folders of the headers that it
/// misses. A header that is found may include more, or switch an `#include`
/// off, so this repeats until a unit's guesses are those that its active
/// includes call for. \p UsualRoots are as for rootOf.
void inferFlags(llvm::ArrayRef<Job *> Units, const Arguments &UsualRoots,
                const Tracer &Tracing);

/// What is guessed from a build's habits, and proved by no header. Each may
/// keep a kernel from compiling.
enum class Doubt : uint8_t { HalfMacros, Standard, Architecture };
constexpr std::array Doubts = {Doubt::HalfMacros, Doubt::Standard,
                               Doubt::Architecture};

/// Gives \p Unit the other likely choice. Returns false if it has no such
/// guess.
bool guessAgain(Doubt About, Job &Unit);

} // namespace warplint

#endif
