// What an atomic function does with its value. Users write their own as loops
// around atomicCAS, in two forms:
//
//   do { seen = old; old = atomicCAS(p, seen, bits(max(v, real(seen)))); }
//   while (old != seen);
//
//   while (v > real(old)) { seen = old; old = atomicCAS(p, seen, bits(v)); ...
//   }

#ifndef WARPLINT_CHECKS_ATOMIC_CONTENTION_COMBINERS_H
#define WARPLINT_CHECKS_ATOMIC_CONTENTION_COMBINERS_H

#include "rewrite/Uses.h"

namespace warplint {

enum class Combiner : uint8_t { Sum, Min, Max };

/// "sum", "min" or "max".
llvm::StringRef nameOf(Combiner By);

/// Proves that \p Function does no more than combine its second argument into
/// what its first points to.
std::optional<Combiner> combinerOf(const clang::FunctionDecl &Function,
                                   UseClassifier &Uses, Proof &Holds);

} // namespace warplint

#endif
