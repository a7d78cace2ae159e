// Phrases for the checks that find bugs.

#ifndef WARPLINT_ENGINE_WITNESSWORDING_H
#define WARPLINT_ENGINE_WITNESSWORDING_H

#include "engine/Wording.h"
#include "prove/Witness.h"

namespace warplint {

/// "thread 32", or "thread (0, 1)".
std::string threadName(const Witness &Seen, int64_t Thread);

/// "element 3 of 'tile'", or just "'total'".
std::string wordName(const Witness &Seen);

/// "reads", "writes" or "updates".
llvm::StringRef verbFor(const Access &A);

/// A warning at \p Here, in the innermost function of the user's that also
/// leads to \p There.
Warning warningBetween(const Point &Here, const Point &There);

/// Notes \p Text where that function leads to \p At.
void noteBetween(Warning &W, const Point &At, const Point &Other,
                 std::string Text);
/// If \p At is in a callee of that function, notes where.
void noteInside(Warning &W, const Point &At, const Point &Other,
                std::string Text);

/// Adds the block that shows it, and what was guessed of that.
void noteBlock(Warning &W, const Witness &Seen);

} // namespace warplint

#endif
